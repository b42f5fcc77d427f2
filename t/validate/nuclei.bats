#!/usr/bin/env bats
load ../common

# agree RIGHT_VALUES COLUMN:ABSOLUTE[:RELATIVE]...: the table on stdin against the file, row by row.
agree() {
	awk -F '\t' -v wanted="${*:2}" '
		function size(x) { return x < 0 ? -x : x }
		FNR == 1 { sub(/^# */, ""); for (i = 1; i <= NF; i++) at[NR == 1, $i] = i; next }
		NR == FNR { right[FNR] = $0; rows = FNR; next }
		{
			split(right[FNR], cell, "\t")
			for (c = split(wanted, check, " "); c; c--) {
				split(check[c], part, ":")
				got = $at[0, part[1]]; value = cell[at[1, part[1]]]
				if (part[2] == "" ? got != value : got == "nan" || size(got - value) > part[2] + part[3] * size(value)) {
					print "line " FNR ", " part[1] ": got " got ", wanted " value
					bad = 1
				}
			}
		}
		END { exit bad || FNR != rows || NR != 2 * rows }' "$1" -
}

@test "cells" {
	nuclei "$DATA/nuclear/cells.tsv" | agree "$DATA/nuclear/cells.tsv" state R:1e-5 {E,F,dE,dF,Ec,Fcl}:0.05 {mun,mupe}:0.005 \
		{rn,rp}:0.005 {nc,gn,gp}:1e-9:0.01 {Ncl,Zcl}:0.01
}

@test "isolated nuclei" {
	nuclei --isolated "$DATA/nuclear/isolated.tsv" | agree "$DATA/nuclear/isolated.tsv" {B,Ec}:0.05 {rn,rp,mun,mup}:0.005 nc:1e-4
}

@test "uniform matter, up to 140 MeV" {
	nuclei --uniform "$DATA/nuclear/uniform.tsv" | agree "$DATA/nuclear/uniform.tsv" {e_per_A,f_per_A,mun,mup,S,mue,fe_per_A}:1e-6:1e-6 P:0:1e-5
}

@test "the crust of Grill, Pais, Providencia, Vidana and Avancini (2014), as tabulated in CompOSE" {
	# mu_n less the neutron's mass, and P/nb times nb.
	printf '%s\t%s\t%s\n' nb mun P 0.002 1.74684 0.00196 0.01 3.99544 0.01381 0.02 5.44524 0.03521 0.04 8.13024 0.11628 >crust
	nuclei --optimal --beta --T 0 crust | agree crust mun:0.002 P:0:0.003
}

@test "a dilute lattice has the Coulomb energy of Wigner and Seitz" {
	bound=$(nuclei --isolated --A 56 --Z 26 | column B)
	for case in uniform,1e-4,-17.08261 uniform,1e-5,-7.94751 tf,1e-4,-17.59032 tf,1e-5,-8.23690; do
		IFS=, read -r electrons nb lattice <<<"$case"
		energy=$(nuclei --electrons "$electrons" --nb "$nb" --T 0 --A 56 --Z 26 | column E)
		near "$(awk "BEGIN { print $energy + $bound }")" "$lattice" 0.01
	done
}

@test "no failure in 10,000 random points, nor in 10,000 cold ones" {
	for hottest in 14 0; do
		awk -v n=10000 -v hottest=$hottest -f "$TOP/t/nuclei/random.awk" | nuclei -o result
		[ "$(grep -cE '^(cluster|metastable|uniform)' result)" = 10000 ]
	done
}
