/* The texts that gentreeg writes, a line to a tree. */
#pragma once
#include "flow/flow.h"

enum line_form { LINES_SPARSE6, LINES_PARENTS, LINES_LEVELS };

struct consumer *lines_writer(enum line_form);
