#!/usr/bin/env bats
load ../common

SQUID=$TOP/examples/heart/squid.mmt

apd90() {
	cellrun "$@" --biomarkers | column apd90 | tail -n 1
}

# 37 cells, no multiple of a vector: some differ in a conductance, and some in what the tables hold.
population() {
	awk 'BEGIN { print "scale_gKr\tcell.T"; for (i = 0; i < 37; i++) print 0.5 + i / 40 "\t" 305 + i % 3 }' >cells.tsv
}

@test "the built-in models give CVODES's APD90, with no compiler" {
	CC=false cellrun grandi --method grl2 --precision double --bcl 1 >trace
	near "$(apd90 bueno)" 272.915 0.1
	near "$(apd90 bueno --set type=2)" 459.283 0.1
	near "$(apd90 tp06)" 292.061 0.2
	near "$(apd90 tp06 --scale gKr=0.5)" 313.767 0.2
	near "$(apd90 grandi --dt 0.02)" 284.982 1
}

@test "each method takes its published step" {
	while read -r model method dt at_12; do
		near "$(cellrun "$model" --method "$method" --dt "$dt" --precision double --no-tables --bcl 2 --sample 12 |
			column V | tail -n 1)" "$at_12" 1e-6
	done <<-EOF
		tp06 fe 0.002 28.70772219
		tp06 rl 0.02 30.02540821
		tp06 grl1 0.02 29.8725163
		tp06 grl2 0.02 28.62962016
		tp06 grl2m 0.02 28.62953378
		grandi block 0.02 36.1514496
	EOF
}

@test "mixed precision follows slow concentrations as double does" {
	for precision in mixed double; do
		cellrun tp06 --beats 5 --precision $precision --save-state - | awk '$1 == "ions.Ki" { print $2 }' >$precision.out
	done
	near "$(<mixed.out)" "$(<double.out)" 1e-4
	run -1 near "$(<mixed.out)" 136.89 0.01
}

@test "biomarkers agree with the trace" {
	cellrun tp06 --sample 0.01 --bcl 400 >trace
	cellrun tp06 --biomarkers --bcl 400 >beat
	near "$(column peak <beat)" "$(column V <trace | sort -g | tail -n 1)" 1e-3
	near "$(column apd90 <beat)" "$(awk -v peak="$(column peak <beat)" -v rest="$(column rest <beat)" '
		NR > 1 && $2 > peak - 0.9 * (peak - rest) { if (!up) up = $1; down = $1 } END { print down - up }' trace)" 0.02
}

@test "a changed parameter or step meets no stale table, and V may leave the table" {
	near "$(apd90 tp06 --set cell.T=280 --dt 0.02)" "$(apd90 tp06 --set cell.T=280 --dt 0.02 --no-tables)" 0.02
	for v in -150 150; do
		near "$(cellrun tp06 --set V=$v --start 3 --bcl 1 --pulse 0 | column V | tail -n 1)" \
			"$(cellrun tp06 --set V=$v --start 3 --bcl 1 --pulse 0 --no-tables | column V | tail -n 1)" 0.01
	done
}

@test "a derived constant follows what is set, and can be set and scaled itself" {
	value() { cellrun tp06 --list "$@" | awk '$1 == "ito.gto" { print $3 }'; }
	[ "$(value --set type=0 --scale gto=2)" = 0.146 ]
	[ "$(value --set type=0 --set gto=0.294)" = 0.294 ]
}

@test "a stimulus in A/F is the same as one through the model's variable" {
	[ "$(apd90 tp06 --stimulus 47 --pulse 1)" = "$(apd90 tp06 --stimulus pace=0.5 --pulse 1)" ]
	near "$(apd90 tp06 --stimulus 47 --pulse 1 --set amplitude=0)" "$(apd90 tp06 --stimulus 47 --pulse 1)" 0.05
}

@test "states and other variables can be recorded" {
	cellrun tp06 --record Istim,ions.Cai --sample 0.25 --bcl 1 >trace
	[ "$(head -n 1 trace)" = $'t\tV\tmembrane.Istim\tions.Cai' ]
	[ "$(awk '$3 == -94 { print $1 }' trace | xargs)" = "10 10.25" ]
}

@test "a saved state carries on to the same beat" {
	cellrun grandi --beats 2 --bcl 400 --precision double --biomarkers --save-state state
	[ "$(apd90 grandi --state state --start 0 --bcl 400 --precision double)" = "$(apd90 grandi --beats 3 --bcl 400 --precision double)" ]
	run -1 cellrun tp06 --state state
	[[ $output == "cellrun: state:"*"tp06 has no state "* ]]
}

@test "an S2 at the cycle length is just the next beat, and earlier ones are shorter" {
	cellrun tp06 --restitution --beats 2 --bcl 600 --s2 200,600,100 >curve
	 [ "$(column interval <curve | xargs)" = "400 500 600" ]
	near "$(column apd90 <curve | tail -n 1)" "$(apd90 tp06 --beats 3 --bcl 600)" 0.01
	column apd90 <curve | sort -gc
}

@test "a population's cell is the same as that cell alone" {
	printf 'cell,scale_gKr,type\nfirst,1,0\n"a\tb",0.5,\n' >cells.csv
	cellrun tp06 --cells cells.csv --scale gKr=0.5 --biomarkers >beats
	[ "$(sed -n 2p beats)" = "first	$(cellrun tp06 --scale gKr=0.5 --set type=0 --biomarkers | tail -n 1)" ]
	[ "$(sed -n 3p beats)" = "\"a	b\"	$(cellrun tp06 --scale gKr=0.25 --biomarkers | tail -n 1)" ]
}

@test "a population gives the same bytes on any threads and ranks" {
	needs MPI
	population
	for report in --biomarkers --sample=50; do
		cellrun tp06 --cells cells.tsv --bcl 400 $report -j 1 >one
		[ "$(tail -n 1 one | cut -f 1)" = 37 ]
		cellrun tp06 --cells cells.tsv --bcl 400 $report -j 3 | cmp - one
		ranks 4 cellrun tp06 --cells cells.tsv --bcl 400 $report | cmp - one
	done
}

@test "AVX2 and the CUDA kernels give the same bytes as the best instruction set, and SSE2 nearly" {
	SCALEUTILS_ISA=v3 cellrun bueno --list >/dev/null || skip "this CPU lacks AVX2"
	population
	for job in "tp06 --cells cells.tsv --biomarkers" "grandi --method grl2m --precision double --sample 5" "bueno --record w"; do
		read -ra job <<<"$job --dt 0.05 --bcl 350"
		cellrun "${job[@]}" >best
		SCALEUTILS_ISA=v3 cellrun "${job[@]}" | cmp - best
		SCALEUTILS_SHIM_REVERSE=1 shim cellrun "${job[@]}" --device gpu | cmp - best
	done
	near "$(SCALEUTILS_ISA=v1 apd90 tp06)" "$(apd90 tp06)" 0.01
}

@test "an unstable step is refused, and a blow-up names its cell and time" {
	run -1 cellrun tp06 --method fe --dt 0.01
	[[ $output == *"unstable"*"0.002 ms" ]]
	printf 'cell\tgNa\nfine\t14\nwild\t1e6\n' >cells.tsv
	run -1 cellrun tp06 --cells cells.tsv --biomarkers -o beats
	[[ $output == "cellrun: cell wild: V is not finite at "* ]]
	[ ! -e beats ]
}

@test "the default step shrinks where a method needs that" {
	run -0 --separate-stderr cellrun tp06 --method fe --biomarkers
	# shellcheck disable=SC2154 # run sets it
	[[ $stderr == *"using --dt 0.00125"* ]]
	near "$(column apd90 <<<"$output")" 292.061 0.1
}

@test "a wrong name gets the nearest, and an ambiguous one its meanings" {
	run -2 cellrun tp06 --set gKrr=1
	[[ $output == *"did you mean gKr?" ]]
	run -2 cellrun "$SQUID" --record alpha
	[[ $output == *"alpha could be sodium.m.alpha or sodium.h.alpha" ]]
	run -1 cellrun tp6
	[[ $output == *"neither a file nor a built-in"* ]]
}

@test "ranks that start at once compile a model once, into a private cache" {
	needs MPI
	export XDG_CACHE_HOME=$PWD/cache CC=$PWD/counting-cc
	printf '#!/bin/sh\necho >>"%s/calls"\nexec cc "$@"\n' "$PWD" >counting-cc
	chmod +x counting-cc
	cp "$SQUID" squid.mmt
	ranks 3 cellrun squid.mmt --biomarkers >first
	cellrun squid.mmt --biomarkers | cmp - first
	[ "$(wc -l <calls)" = 2 ]
	[ "$(stat -c %a cache/scaleutils)" = 700 ]
	sed -i 's/gK = 36/gK = 30/' squid.mmt
	[ "$(apd90 squid.mmt)" != "$(column apd90 <first)" ]
	chmod g+w cache/scaleutils
	run -1 cellrun squid.mmt
	[[ $output == *"only you can write to" ]]
}
