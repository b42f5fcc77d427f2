#!/usr/bin/env bats
load helpers

# An artery of 7000 cells, whose cycle takes eight hours.
TINY=(--preset small --set length=1.4 --set stent_length=0.5 --set radius=0.3 --set thickness=0.12 --set wires=3
	--set cell_radius=0.02 --set dx=0.05 --set flow=0.012 --set g1=4 --set g1_sd=1 --set mitosis=4 --days 2)
ALL=(--set drug=1.5 --set flow_interval=12 --frames 1 --fields fields.nrrd --cells cells.pvd --slices slices --lumen lumen.nrrd)

# grown ARG...: the neointima at the end, in percent.
grown() {
	restenosis "${TINY[@]}" --days 3 "$@" | column neointima_percent | tail -1
}

more() {
	awk "BEGIN { exit !($1 > $2) }" || { echo "$1 is not more than $2" && false; }
}

# into FOLDER COMMAND...
into() {
	mkdir -p "$1"
	(cd "$1" && "${@:2}" "${TINY[@]}" "${ALL[@]}" >table)
}

agrees() {
	[ -d one ] || into one restenosis -j1
	rm -rf other
	into other "$@"
	diff -r one other
}

@test "the force laws and the packing are the published ones, on each instruction set" {
	unit vessel/forces
	SCALEUTILS_ISA=v1 unit vessel/forces
}

@test "the table adds up, and its slices agree with it" {
	restenosis "${TINY[@]}" --slices slices >table
	[ "$(head -1 table | xargs)" = "day lumen_mm2 min_lumen_mm2 neointima_mm2 neointima_percent cells" ]
	[ "$(cell 0 neointima_mm2 <table)" = 0.0000 ]
	near "$(awk '$1 == 2 { print $2 + $4 }' table)" "$(cell 0 lumen_mm2 <table)" 0.0002
	more "$(cell 2 cells <table)" "$(cell 0 cells <table)"
	[ "$(cell 2 lumen_mm2 <slices | sort -n | head -1)" = "$(cell 2 min_lumen_mm2 <table)" ]
}

@test "growth rises with depth and slower healing, and falls with drug and shear" {
	usual=$(grown)
	more "$usual" "$(grown --set depth=0.02)"
	healed=$(grown --set early_cover=1)
	more "$usual" "$healed"
	more "$(grown --set early_cover=1 --set arrest_shear=100)" "$healed"
	more "$usual" "$(grown --set drug=50)"
	[ "$usual" != "$(grown --seed 2)" ]
}

@test "a stent can come from an STL" {
	# A ring of square wire, along z.
	awk 'function v(i, k) { r = k % 4 < 2 ? 0.24 : 0.3; a = i % 48 * atan2(0, -1) / 24
			return sprintf("vertex %f %f %f\n", r * cos(a), r * sin(a), 5 + ((k + 1) % 4 < 2) * 0.3) }
		BEGIN { print "solid"; for (i = 0; i < 48; i++) for (k = 0; k < 4; k++)
			printf "%s%s%s%s%s%s", v(i, k), v(i + 1, k), v(i, k + 1), v(i + 1, k), v(i, k + 1), v(i + 1, k + 1)
			print "endsolid" }' >ring.stl
	restenosis "${TINY[@]}" --stent ring.stl --days 0 >table
	within "$(cell 0 lumen_mm2 <table)" 0.2875 6
	run -1 restenosis --stent ring.stl --set radius=2
	[[ $output == *"does not suit"* ]]
}

@test "lbflow finds the ends of the lumen" {
	restenosis "${TINY[@]}" --days 0 --lumen lumen.nrrd >table
	within "$(lbflow lumen.nrrd --flow 0.012 | cell outlet1 flow_ml_s)" 0.012 0.5
	[ "$(lbflow lumen.nrrd --list | column nx | xargs)" = "-1.0000 1.0000" ]
}

@test "threads and AVX2 give the same bytes" {
	agrees restenosis -j3
	[ -s one/cells_0002.vtu ]
	grep -q avx2 /proc/cpuinfo || skip "no AVX2"
	agrees env SCALEUTILS_ISA=v3 restenosis
}

@test "2, 3 and 5 ranks give the same bytes" {
	needs MPI
	for count in 2 3 5; do agrees ranks $count restenosis -j1; done
}

@test "the CUDA kernels give the same bytes" {
	ALL=(--days 0 --set dx=0.075 --set sweeps=4 --cells cells.vtu --fields fields.nrrd)
	agrees shim restenosis --device gpu
}

@test "a run carries on from its checkpoint to the same bytes, but not with other settings" {
	SCALEUTILS_CHECKPOINT_SECONDS=0 agrees restenosis --checkpoint ../saved
	mv other/table first
	into other restenosis --checkpoint ../saved
	diff -r one other
	run -1 into other restenosis --checkpoint ../saved --seed 2
	[[ $output == *saved* ]]
}

@test "impossible arteries are refused at once" {
	run -2 restenosis --set dept=0.1
	[[ $output == *depth* ]]
	run -2 restenosis --set depth=0.9
	run -1 restenosis --set length=5
	[[ $output == *"needs an artery of 12.8 mm"* ]]
	run -1 restenosis --set length=200 --set radius=5 --set thickness=2 --set bend=0 --set dx=0.2
	[[ $output == *"the limit is"* ]]
}

@test "an artery that narrows past what the flow allows keeps its table" {
	run -1 restenosis "${TINY[@]}" --days 30 --set healing=1000 --set depth=0.15 -o table
	[[ $output == *"restenosis: hour "* ]]
	[ "$(column day <table | head -n 2 | paste -s)" = $'0\t1' ]
}
