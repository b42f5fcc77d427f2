/* A warm Fermi gas by Gauss-Legendre quadrature in momentum: right at any mass, and ten times as slow as a series. */
#pragma once
#include "matter/gas.h"
#include "par/isa.h"

struct quadrature_kernel {
	gas_law *gas;
};
ISA_DECLARE(struct quadrature_kernel, quadrature_kernel);
