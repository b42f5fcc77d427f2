#!/usr/bin/env bats
load ../common

@test "the executor runs commands and workers on local slots" {
	unit lib/executor
}

@test "the executor deals tasks to the slots of all ranks" {
	needs MPI
	ranks 3 "$BUILD/t/unit/lib/executor"
}
