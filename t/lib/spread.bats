#!/usr/bin/env bats
# Halos, sums, joint files and checkpoints.
load ../common

@test "halos arrive and sums are exact, on one rank and on three" {
	unit lib/spread exchange
	needs MPI
	ranks 3 "$BUILD/t/unit/lib/spread" exchange
}

@test "a checkpoint and a frame are the same from any number of ranks, and load on any other" {
	needs MPI
	unit lib/spread save one.nrrd
	mv saved saved-by-one
	ranks 3 "$BUILD/t/unit/lib/spread" save three.nrrd
	cmp saved saved-by-one
	cmp one.nrrd three.nrrd
	ranks 2 "$BUILD/t/unit/lib/spread" save - | cmp - one.nrrd
	ranks 2 "$BUILD/t/unit/lib/spread" load
}

@test "a damaged or shortened checkpoint is refused" {
	unit lib/spread save one.nrrd
	unit lib/spread load
	printf x | dd of=saved bs=1 seek=66000 conv=notrunc status=none
	run -1 unit lib/spread load
	[[ $output == *'saved: the array "values" is damaged'* ]]
	truncate -s 66000 saved
	run -1 unit lib/spread load
	[[ $output == *"cut short"* ]]
}
