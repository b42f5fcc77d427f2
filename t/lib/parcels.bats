#!/usr/bin/env bats
load ../common

@test "parcels of any size reach their peers" {
	unit lib/parcels
	needs MPI
	ranks 3 "$BUILD/t/unit/lib/parcels"
}
