#!/usr/bin/env bats
load ../common

@test "formulas follow the usual rules, and bad ones are refused with the cause" {
	unit lib/formula
}

@test "the kernels' exp and log are right to the last place, on doubles and on vectors of floats" {
	unit lib/kernel_double
	unit lib/kernel_vectors
}
