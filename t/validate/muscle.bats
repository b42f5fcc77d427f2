#!/usr/bin/env bats
load ../common

MUSCLE=$DATA/muscle
TISSUES=(--material 'muscle:E=10,nu=0.45,phi=0.7' --material 'tendon:E=1000,nu=0.45,phi=0' --fix origin)

# worst OURS NAME FILE FIELD: the largest gap between our column and the file's, over the file's peak.
worst() {
	paste <(column "$2" <"$1") <(grep -v '^#' "$3" | cut -f "$4") |
		awk 'NF != 2 { peak = 0; exit } { gap = $1 > $2 ? $1 - $2 : $2 - $1; if (gap > most) most = gap; if ($2 > peak) peak = $2 }
			END { if (peak) print most / peak }'
}

# ends_with TOLERANCE FORCE MEAN LEAST MOST: the last row of $output, the force to a relative tolerance.
ends_with() {
	read -r _ force _ mean least most _ <<<"${lines[-1]}"
	near "$(awk "BEGIN { printf \"%.9f\", $force / $2 }")" 1 "$1"
	near "$mean" "$3" "$1"
	near "$least" "$4" "$1"
	near "$most" "$5" "$1"
}

@test "the computed histories are met within 3e-4 of peak, the dither too" {
	for name in sine release-restretch dither; do
		huxley-gpu --quiet "$MUSCLE/$name.tsv" >ours.tsv
		near "$(worst ours.tsv stress "$MUSCLE/$name.tsv" 4)" 0 3e-4
		near "$(worst ours.tsv stiffness "$MUSCLE/$name.tsv" 5)" 0 3e-4
	done
}

@test "Mexie's runs are met within 0.6%, and their converged values within 3e-4" {
	for number in 001 040 065 066 080 150; do
		file=$MUSCLE/mexie-$number.tsv
		huxley-gpu --quiet "$file" >ours.tsv
		near "$(worst ours.tsv stress "$file" 4)" 0 6e-3
		near "$(worst ours.tsv stress "$file" 6)" 0 3e-4
		near "$(worst ours.tsv stiffness "$file" 7)" 0 3e-4
	done
}

@test "a block that is free or on a spring follows the computed stretch, on any mesh" {
	needs CHOLMOD
	for cell in hex tet; do
		"$TOP/examples/muscle/mesh.sh" cube $cell 2 2 0.2 >cube.inp
		for case in free:0 spring:5; do
			file=$MUSCLE/block-${case%:*}.tsv
			musclefe --quiet cube.inp --fix origin:x --fix y0:y --fix z0:z --spring "insertion:x=${case#*:}" \
				--activation "$file" >ours.tsv
			near "$(worst ours.tsv min_stretch "$file" 3)" 0 5e-5
			near "$(worst ours.tsv max_stretch "$file" 3)" 0 5e-5
		done
	done
}

@test "the passive fusiform muscles give their forces within 1e-5" {
	needs CHOLMOD
	pulled=("${TISSUES[@]}" --move insertion:x=5 --activation 0 --duration 0.01)
	run -0 musclefe "$MUSCLE/fusiform-quad.msh" "${pulled[@]}"
	ends_with 1e-5 2.121219 1.048423 1.025380 1.131225
	run -0 musclefe "$MUSCLE/fusiform-hex.msh" "${pulled[@]}"
	ends_with 1e-5 10.59081 1.026284 1.011197 1.209160
	run -0 musclefe "$MUSCLE/fusiform-hex.msh" "${pulled[@]}" --full-integration
	ends_with 1e-5 11.31131 1.027576 1.012049 1.190814
}

@test "a long tetanus settles on the static solutions" {
	needs CHOLMOD
	run -0 musclefe "$MUSCLE/fusiform-quad.msh" "${TISSUES[@]}" --fix insertion --duration 30 --dt 0.25
	ends_with 1e-4 2.883226 0.981842 0.953493 1.089415
	run -0 musclefe "$MUSCLE/fusiform-hex.msh" "${TISSUES[@]}" --fix insertion --duration 40 --dt 0.5
	ends_with 1e-4 16.23241 0.944580 0.924098 1.234367
}

@test "the three files of one mesh, and any number of ranks, give the same bytes" {
	needs CHOLMOD
	job=("${TISSUES[@]}" --move insertion:x=0.1 --duration 0.01)
	musclefe "$MUSCLE/fusiform-hex.msh" "${job[@]}" >one.tsv
	musclefe "$MUSCLE/fusiform-hex-v22.msh" "${job[@]}" | cmp - one.tsv
	musclefe "$MUSCLE/fusiform-hex.inp" "${job[@]}" | cmp - one.tsv
	needs MPI
	for count in 2 5; do
		ranks $count musclefe "$MUSCLE/fusiform-hex.msh" "${job[@]}" | cmp - one.tsv
	done
}
