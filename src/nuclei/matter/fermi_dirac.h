/* The complete Fermi-Dirac integrals F_j(y) = INT x^j / (exp(x - y) + 1) dx / Gamma(j + 1), for which F_j' = F_(j-1).
 */
#pragma once

enum { FERMI_ORDERS = 8 };

/* Orders -1/2, 1/2, ... 13/2, to nine digits or more.  It fills a table as it goes: call it from one thread. */
void fermi_dirac(double y, double integral[FERMI_ORDERS]);
