/* Bring a cell to the nearest minimum of its free energy, by damped Newton steps. */
#pragma once
#include "cell/cell.h"

enum guess { GUESS_ROUGH, GUESS_CLOSE };

bool cell_relax(struct cell *, enum guess);
