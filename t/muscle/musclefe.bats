#!/usr/bin/env bats
load ../common

setup() {
	needs CHOLMOD
	enter_scratch
	mesh cube hex 2 2 0.2 >cube.inp
}

mesh() {
	"$TOP/examples/muscle/mesh.sh" "$@"
}

last() {
	column "$1" <<<"$output" | tail -1
}

# block MESH ARG...: the cube with its sides free.
block() {
	musclefe --quiet --fix origin:x --fix y0:y --fix z0:z "$@"
}

spindle_job() {
	mesh spindle hex 10 2 >spindle.inp
	printf 't,move\n0,0\n0.02,0\n0.04,1\n' >pull.csv
	spindle=(spindle.inp --material muscle:E=10 --material 'tendon:E=1000,phi=0' --fix origin --move insertion:x=pull.csv
		--fibres 'laplace:origin,insertion' --dt 0.002)
}

@test "every element's tangent matches finite differences, and its forces turn with it" {
	for cell in hex tet quad triangle; do
		mesh cube $cell 2 2 0.2 >one.inp
		unit muscle/elements one.inp
	done
}

@test "distorted hexahedra and tetrahedra pass the patch test" {
	for cell in hex tet; do
		mesh cube $cell 2 2 0.2 >cube.inp
		for case in -0.2:-0.2552557:0.1063140 0.2:0.1674197:-0.0781802; do
			IFS=: read -r move force swell <<<"$case"
			job=(cube.inp --material all:phi=0 --move "insertion:x=$move,y=free,z=free" --duration 0.001)
			run -0 block "${job[@]}"
			near "$(last force)" "$force" 2e-7
			near "$(last min_stretch)" "$(last max_stretch)" 1e-6
			run -0 block "${job[@]}" --force z0:y
			near "$(last displacement)" "$(awk "BEGIN { print $swell / 2 }")" 0.005
		done
	done
}

@test "quadrilaterals and triangles give the plane-strain stress of simple extension" {
	# With the sides held, J is the stretch, and P = mu J^(-2/3) (J - I1 / 3J) + kappa (J - 1).
	force=$(awk 'BEGIN { printf "%.9f", 1.1 ^ (-2 / 3) * (1.1 - 3.21 / 3.3) / 2.9 + 0.1 / 0.3 }')
	for cell in quad triangle; do
		mesh cube $cell 3 2 0.2 >square.inp
		run -0 musclefe square.inp --material all:phi=0 --fix origin --fix all:y --move insertion:x=0.1 --duration 0.001
		near "$(last force)" "$force" 2e-7
	done
}

@test "held at both ends, the force is phi times the fibre's stress, with the group's own rates" {
	run -0 huxley-gpu --quiet --protocol isometric:activation=0.5 --set f1=80 --duration 0.05
	force=$(awk "BEGIN { print 0.6 * $(last stress) }")
	run -0 block cube.inp --fix insertion:x --material muscle:phi=0.6,f1=80,activation=0.5 --duration 0.05
	near "$(last force)" "$force" 1e-5
}

@test "a free end settles where fibres and matrix balance" {
	run -0 block cube.inp --duration 12 --dt 0.05
	near "$(last stretch)" 0.7074643 2e-5
}

@test "a spring takes what the muscle gives, and a load is carried" {
	printf 't activation\n0 0\n0.05 1\n0.1 1\n' >ramp.tsv
	run -0 block cube.inp --spring insertion:x=5 --activation ramp.tsv
	near "$(last stretch)" 0.96957 3e-5
	near "$(last force)" "$(awk "BEGIN { print -5 * $(last displacement) }")" 1e-5
	run -0 block cube.inp --material all:phi=0 --load insertion:x=0.1674197 --duration 0.001
	near "$(last displacement)" 0.2 1e-6
}

@test "a passive fibre curve adds its stress, beyond its last row too" {
	printf 'stretch stress\n1 0\n1.05 0.1\n1.1 0.5\n' >passive.tsv
	run -0 block cube.inp --material all:phi=0,passive=passive.tsv --move insertion:x=0.2,y=free,z=free --duration 0.001
	near "$(last force)" 1.4674197 1e-6
}

@test "tetrahedra do not lock" {
	for cell in hex tet; do
		mesh cube $cell 3 3 >cube.inp
		for nu in 0.49 0.49999; do
			run -0 musclefe cube.inp --material "all:phi=0,nu=$nu" --fix origin --move insertion:x=0.1 --duration 0.001
			near "$(last force)" 0.13 0.025
		done
	done
}

@test "fibres may be a vector, a table or a Laplace field" {
	job=(cube.inp --spring insertion:x=1 --duration 0.02)
	run -0 block "${job[@]}"
	force=$(last force)
	run -0 block "${job[@]}" --fibres laplace:origin,insertion
	near "$(last force)" "$force" 1e-6
	{ echo 'element x y z' && seq 8 | sed 's/$/ 2 1 0/'; } >fibres.tsv
	[ "$(block "${job[@]}" --fibres fibres.tsv)" = "$(block "${job[@]}" --fibres 4,2,0)" ]
	run -1 block "${job[@]}" --fibres <(head -8 fibres.tsv)
	[[ $output == *'element 8 gets no direction' ]]
}

@test "a kept factor gives what full Newton gives" {
	spindle_job
	run -0 musclefe "${spindle[@]}"
	force=$(last force)
	run -0 musclefe "${spindle[@]}" --full-newton
	near "$(last force)" "$force" 2e-3
	[ "$(column iterations <<<"$output" | sort -n | tail -1)" -le 6 ]
}

@test "with no equilibrium it stops, with the time and the element" {
	run -1 musclefe --quiet cube.inp --fix origin --move insertion:x=-1.5 --activation 0 -o out.tsv
	[[ $output == 'musclefe: no equilibrium after t = 0.000'*' s: element '[1-8]* && ! -e out.tsv ]]
}

@test "threads and the GPU's code give the same bytes" {
	spindle_job
	musclefe "${spindle[@]}" -j 1 >one.tsv
	musclefe "${spindle[@]}" -j 3 | cmp - one.tsv
	grep -qw avx2 /proc/cpuinfo || skip 'this CPU has no fused multiply-add'
	SCALEUTILS_ISA=v3 musclefe "${spindle[@]}" | cmp - one.tsv
	shim musclefe "${spindle[@]}" --device gpu | cmp - one.tsv
}

@test "ranks give the same bytes: measured, planned, idle, or one on a GPU" {
	needs MPI
	spindle_job
	musclefe "${spindle[@]}" --vtk one.vtu >one.tsv
	ranks 2 "$BUILD/shim/musclefe" "${spindle[@]}" --device auto --vtk two.vtu | cmp - one.tsv
	cmp one.vtu two.vtu
	printf 'rank offset count\n1 0 100\n2 100 156\n' >models.tsv
	ranks 3 musclefe "${spindle[@]}" --plan models.tsv | cmp - one.tsv
	run -1 ranks 2 musclefe "${spindle[@]}" --plan models.tsv
}

@test "a checkpoint carries on to the same bytes, on other ranks too, and only for its own run" {
	spindle_job
	musclefe "${spindle[@]}" --svg whole.svg >whole.tsv
	# The run is stopped by a frame that cannot be written.
	mkdir series_0002.vtu
	saving=(--checkpoint saved --vtk series.pvd --every 6 --svg resumed.svg)
	SCALEUTILS_CHECKPOINT_SECONDS=1e-9 run -1 musclefe "${spindle[@]}" "${saving[@]}"
	rmdir series_0002.vtu
	rm series_0001.vtu
	musclefe "${spindle[@]}" "${saving[@]}" | cmp - whole.tsv
	cmp whole.svg resumed.svg
	[[ ! -e series_0001.vtu && -e series_0004.vtu && $(grep -c '<DataSet' series.pvd) == 5 ]]
	run -1 musclefe "${spindle[@]}" "${saving[@]}" --set z=2
	needs MPI
	ranks 2 musclefe "${spindle[@]}" "${saving[@]}" | cmp - whole.tsv
}

@test "TERM saves and stops" {
	mkfifo rows
	musclefe --quiet cube.inp --fix origin --duration 1000 --checkpoint saved >rows 2>message &
	{ read -r _ && kill -TERM $! && cat >/dev/null; } <rows
	status=0
	wait $! || status=$?
	[[ $status == 1 && -s saved && $(<message) == *'carries on from saved' ]]
}

@test "what cannot be solved is refused by its cause" {
	while IFS='|' read -r options message; do
		# shellcheck disable=SC2086 # a list of words
		run -1 musclefe --quiet cube.inp $options
		[[ $output == *"$message"* ]]
	done <<-'EOF'
		|nothing holds the body
		--fix origin:x|free to drift
		--fix orign|no group "orign"; it has muscle, origin
		--fix origin --move y0:x=1|contradict each other along x
		--fix origin --move insertion|AXIS=VALUE
		--fix origin --material origin:E=1|is a boundary
		--fix origin --material all:nu=0.5|nu
		--fix origin --activation 2|not between 0 and 1
		--fix all|every node is held
	EOF
	mesh spindle quad 10 1 >spindle.inp
	run -1 musclefe spindle.inp --fix origin --material muscle:E=1
	[[ $output == *'element 1, of group tendon, has no --material' ]]
}
