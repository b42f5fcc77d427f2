#!/usr/bin/env bats
# Cell models against Myokit and CVODES: $DATA/cardiac/SOURCES.md gives the methods.
load ../common

CARDIAC=$DATA/cardiac

# The built-in model with the same equations as a file.
builtin_of() {
	case $1 in
	bueno-orovio-2008.mmt) echo bueno ;;
	tentusscher-2006.mmt) echo tp06 ;;
	grandi-2010.mmt) echo grandi ;;
	esac
}

# in_mv MODEL V: the files show Bueno-Orovio's u, and the built-in model mV.
in_mv() {
	awk -v model="$1" -v v="$2" 'BEGIN { printf "%.12g\n", model == "bueno" ? 85.7 * v - 84 : v }'
}

# check_beat MODEL CHANGES: against the row of biomarkers.tsv in the caller's variables.
check_beat() {
	local options=() change got tolerance=0.1
	for change in ${2//,/ }; do
		case $change in
		*\**) options+=(--scale "${change/\*/=}") ;;
		*=*) options+=(--set "$change") ;;
		esac
	done
	[[ $1 != */bueno* ]] || tolerance=0.001
	echo "$1 $2 beat $beat"
	got=$(cellrun "$1" "${options[@]}" --stimulus "$stimulus=$level" --start 10 --pulse "$duration" --bcl "$bcl" \
		--skip $((beat - 1)) --biomarkers)
	near "$(column apd90 <<<"$got")" "$apd90" 1
	near "$(column rest <<<"$got")" "$(in_mv "$1" "$rest")" $tolerance
}

# check_steps MODEL: against the row of fixed_step.tsv in the caller's variables.
check_steps() {
	local pulse=0.5 tolerance=1e-6 run=(cellrun "$1" --method "${method/blk/block}" --dt "$dt" --precision double --no-tables)
	[[ $1 != *bueno* ]] || pulse=1
	run+=(--stimulus pace=1 --start 10 --pulse "$pulse" --bcl 340 --sample 2)
	echo "$1 $method $dt"
	if [ "$at_12" = unstable ]; then
		run -1 "${run[@]}"
		return
	fi
	"${run[@]}" >trace
	near "$(awk '$1 == 12 { print $2 }' trace)" "$(in_mv "$1" "$at_12")" $tolerance
	near "$(awk '$1 == 100 { print $2 }' trace)" "$(in_mv "$1" "$at_100")" $tolerance
	near "$(awk '$1 == 280 { print $2 }' trace)" "$(in_mv "$1" "$at_280")" $tolerance
}

@test "derivatives and their diagonal match in all 15 model files" {
	needs EXPAT
	count=0
	for model in "$CARDIAC"/models/*.{mmt,cellml}; do
		name=$(basename "${model%.*}")
		case $name in
		noble*) units=(--time-unit 1000) ;;
		paci*) units=(--time-unit 1000 --voltage-unit 1000) ;;
		*) units=() ;;
		esac
		echo "$name"
		"$BUILD/t/validate/heart/cell_rhs" "${units[@]}" "$model" "$CARDIAC/rhs/$name.tsv"
		count=$((count + 1))
	done
	[ $count = 15 ]
}

@test "every method gives the reference's fixed steps to 1e-6 mV, from files and built in" {
	while read -r file method dt at_12 at_100 at_280 _; do
		method=${method,,}
		check_steps "$CARDIAC/models/$file"
		check_steps "$(builtin_of "$file")"
	done < <(tail -n +2 "$CARDIAC/fixed_step.tsv")
	[ -s trace ]
}

@test "default settings hold APD90 to 1 ms and rest to 0.1 mV, from files and built in" {
	needs EXPAT
	bueno_types=(0 2 3 4)
	while read -r file changes stimulus level duration bcl beat rest _ _ _ _ apd90; do
		check_beat "$CARDIAC/models/$file" "$changes"
		if [[ $changes == p.* ]]; then
			changes=type=${bueno_types[0]}
			bueno_types=("${bueno_types[@]:1}")
		fi
		[ -z "$(builtin_of "$file")" ] || check_beat "$(builtin_of "$file")" "${changes/mode.epi/type}"
	done < <(tail -n +2 "$CARDIAC/biomarkers.tsv")
	[ ${#bueno_types[@]} = 0 ]
}

@test "Grandi holds APD90 to 1 ms at steps of 0.02 ms" {
	near "$(cellrun grandi --dt 0.02 --biomarkers | column apd90)" 284.982 1
}
