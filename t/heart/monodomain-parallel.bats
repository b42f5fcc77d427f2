#!/usr/bin/env bats
# The same bytes on any threads, ranks and device, and across a restart.
load ../common

RESULTS=(--frames 2 -o v.nrrd --activation a.nrrd --velocity c.vti --traces v.tsv --ecg e.tsv --electrode '9,9,9'
	--save-state end.state)
# The slab's diffusion takes three sub-steps; the ventricle has fibres, three kinds of cells and a scar.
SLAB=(--size '3.4,2,1.2' --dx 0.2 --dt 0.05 --duration 4 --diffusion '0.5,0.2,0.1' --stim '0,0,0,1,2,1.2,0,1,250'
	--probe '1.3,1.1,0.5' "${RESULTS[@]}")
HEART=(--config "$TOP/examples/heart/ventricle.conf" --ventricle '5,8,2' --dx 0.5 --dt 0.1 --duration 6
	--probe '4,0.3,6' "${RESULTS[@]}")

# into FOLDER COMMAND...
into() {
	mkdir -p "$1"
	(cd "$1" && "${@:2}" >stdout)
}

# everywhere COMMAND...: it gives the bytes of one thread, for the slab and the ventricle.
everywhere() {
	[ -d slab ] || into slab monodomain -j1 "${SLAB[@]}"
	[ -d heart ] || into heart monodomain -j1 "${HEART[@]}"
	into other-slab "$@" "${SLAB[@]}"
	into other-heart "$@" "${HEART[@]}"
	diff -r slab other-slab
	diff -r heart other-heart
}

@test "threads give the same bytes" {
	everywhere monodomain -j3
	near "$(column activation <slab/stdout)" 2 2
}

@test "2, 3 and 5 ranks give the same bytes" {
	needs MPI
	everywhere ranks 2 monodomain -j2
	everywhere ranks 3 monodomain -j1
	everywhere ranks 5 monodomain -j1
}

@test "more ranks than rows still give the same frames, through a pipe" {
	needs MPI
	set -- --cell bueno --size 3,0.2 --dx 0.2 --stim 0,0,0,1,0,0,0,1,200 --duration 1 --frames 0.5
	cmp <(monodomain "$@") <(ranks 3 monodomain "$@")
}

@test "the CUDA code gives the same bytes, alone and beside a CPU rank" {
	SCALEUTILS_SHIM_REVERSE=1 everywhere shim monodomain --device gpu
	needs MPI
	everywhere ranks 2 "$BUILD/shim/monodomain" --device auto
}

@test "the CUDA code gives the same bytes in double precision, with a mask" {
	set -- --cell bueno --precision double --ventricle 3,4,1.5 --dx 0.5 --stim 1,0,1,200 --duration 1 -o -
	cmp <(monodomain "$@") <(shim monodomain --device gpu "$@")
}

@test "a mesh too big for the GPU is refused with the figures" {
	run -1 shim monodomain --device gpu --config "$TOP/examples/heart/slab-gg.conf"
	[[ $output == *"25351101 nodes need "*" GB on the GPU"*"2.15 GB free"* ]]
}

@test "a run stopped by a signal carries on to the same bytes" {
	set -- "${HEART[@]}" --duration 20 --frames 0.1 -o - --quiet
	into whole monodomain "$@"
	mkdir parts && mkfifo held
	# The run waits at a full pipe, so the signal cannot come too late.
	env -C parts monodomain "$@" --checkpoint ../saved >held 2>message &
	{ dd bs=1 count=1 status=none && kill -TERM $! && cat; } <held >parts.nrrd
	wait $! || [ $? = 1 ]
	grep -q 'stopped at' message
	into parts monodomain "$@" --checkpoint ../saved
	cat parts/stdout >>parts.nrrd && mv parts.nrrd parts/stdout
	diff -r whole parts
}

@test "other ranks carry on from a checkpoint and cut the frames back to it; other settings may not" {
	needs MPI
	SCALEUTILS_CHECKPOINT_SECONDS=0 into first monodomain "${HEART[@]}" --checkpoint ../saved
	mkdir second && cp first/v.nrrd second
	into second ranks 3 monodomain "${HEART[@]}" --checkpoint ../saved 2>message
	grep -q 'carrying on from 5 ms' message
	diff -r first second
	run -1 monodomain "${HEART[@]}" --checkpoint saved --fibres 50,-60
	[[ $output == *"other inputs or settings" ]]
}

@test "wavefronts give the bytes of plain sweeps, on a mesh large enough to have them" {
	needs MPI
	set -- --config "$TOP/examples/heart/ventricle.conf" --ventricle 9,12,4 --stim 1,0,1,90 --duration 1.5 -o -
	# So many threads have too few nodes each for wavefronts.
	monodomain -j16 "$@" >plain.nrrd
	monodomain -j3 "$@" | cmp - plain.nrrd
	ranks 2 monodomain -j1 "$@" | cmp - plain.nrrd
	set -- --cell bueno --size 12,8,3 --dx 0.2 --dt 0.1 --stim 0,0,0,7,5,2,0,1,90 --duration 3 --probe 6,5.2,1 --traces -
	cmp <(monodomain -j16 "$@" --quiet --sample 0.1) <(monodomain -j2 "$@" --quiet --sample 0.1)
}
