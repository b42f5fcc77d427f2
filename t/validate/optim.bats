#!/usr/bin/env bats
# gaopt against the published medians of its peers, and the examples' evaluators against their right values.
# shellcheck disable=SC2016
load ../common
load optim/study

setup_file() {
	cd "$BATS_FILE_TMPDIR" && build_evaluators
}

setup() {
	enter_scratch
	ln -s "$BATS_FILE_TMPDIR"/* "$BUILD"/t/validate/optim/{hymod,hypervolume} .
	OPTIM=$DATA/optim
	BASEL=(./basel "$OPTIM/portfolio/fx.tsv" 2012-12-31 2008-12-31 "$(head -n 1 "$OPTIM/portfolio/fx.tsv" | cut -f 2- | tr '\t' ,)")
	LEAK=(./leak "$OPTIM"/calibration/{hanoi.inp,leak_obs.tsv} '2,8,14,20,28' '1016,609,406,304')
	HYMOD=(./hymod "$OPTIM/calibration/hymod.tsv")
}

# gives "VALUE..." TOLERANCE COMMAND...
gives() {
	local wanted got k
	read -ra wanted <<<"$1"
	read -ra got < <("${@:3}")
	for k in "${!wanted[@]}"; do near "${got[k]}" "${wanted[k]}" "$2" || return; done
}

# peer PROBLEM N ALGORITHM_PATTERN METRIC: the greatest of the medians that match.
peer() {
	awk -v problem="$1" -v n="$2" -v who="$3" -v metric="$4" \
		'$1 == problem && $3 == n && $4 ~ who && $7 == metric { print $8 }' "$OPTIM/peers.tsv" | sort -g | tail -n 1
}

# holds WHAT COMPARISON: show the figures, and fail unless it is true.
holds() {
	echo "# $1: $2" >&3
	awk "BEGIN { exit !($2) }"
}

@test "the evaluators give their right values" {
	for case in sphere:112.532657116 ellipsoid:116454.961636 rosenbrock:775650.653221 diffpow:19.6448531243 \
		rastrigin:135.236929511; do
		gives "${case#*:}" 1e-6 ./benchmark "${case%:*}" 1 2 3 4 5
	done
	# shellcheck disable=SC2046
	gives '-0.0390322192 0.234943746' 1e-9 "${BASEL[@]}" $(seq 20)
	gives '-0.0211574176 0.663891135' 1e-9 "${BASEL[@]:0:4}" JPY 1
	gives '3.72966 401.403' 5e-4 "${LEAK[@]}" 2 4 6 8 10 120 110 100 90
	gives '10.5969025 1.22024013' 1e-7 "${HYMOD[@]}" 412.33 0.1725 0.8127 0.0404 0.5592
	gives 0.8767 2e-4 sh -c "seq 0 0.0001 1 | awk '{ print \$1, 1 - sqrt(\$1) }' | ./hypervolume 0 0 1 1"
}

@test "every docking pose has its overlap and its distance from the crystal" {
	sed 1d "$OPTIM/docking/poses.tsv" >poses
	cut -f 2-7 poses | ./pose rmsd "$OPTIM"/docking/{ligand,ligand}.xyz >distances
	cut -f 2-7 poses | ./pose clash "$OPTIM"/docking/{pocket,ligand}.xyz >overlaps
	[ "$(paste poses distances overlaps | awk '($8 - $13)^2 < 1e-4 && ($9 - $14 - 0.5)^2 < 1e-4' | wc -l)" = 45 ]
}

@test "a pose gets its score from MOPAC and from xtb" {
	needs xtb mopac
	read -ra pose < <(grep '^2	' "$OPTIM/docking/poses.tsv")
	# The listed force-field scores used the topology of the crystal pose, which a real search does not know.
	for case in 'pm7 9 0.02' 'gfn2 10 0.02' 'gfnff 11 0.4'; do
		read -r method field tolerance <<<"$case"
		export OMP_NUM_THREADS=1
		"$EXAMPLES/docking/prepare.sh" "$method" "$OPTIM"/docking/{pocket,ligand}.xyz "$method"
		gives "${pose[field]}" "$tolerance" env -C "$method" ./score.sh "${pose[@]:1:6}"
	done
}

@test "a short race finds the hidden crystal pose" {
	needs xtb
	holds 'docking, A' "$("$TOP/t/validate/optim/redock.sh" "$DATA" 1 gfnff --budget 300) < 2"
}

evaluations_to() {
	optimise --budget 6000 --target "$1" ./benchmark "$2"
	sed 1d log | wc -l
}

@test "one objective takes at most half the evaluations of pycma's IPOP, and 1.2 times those of its lq variant" {
	for problem in sphere ellipsoid rosenbrock diffpow; do
		for n in 5 10; do
			bounds $n -5 5 >bounds.csv
			for target in 0.01 1e-06; do
				ours=$(over_seeds evaluations_to $target $problem)
				ipop=$(peer $problem $n pycma-ipop evals_to_$target) lq=$(peer $problem $n pycma-lq evals_to_$target)
				holds "$problem $n to $target" "$ours <= $ipop / 2 && $ours <= 1.2 * $lq"
			done
		done
	done
}

best_of() {
	optimise --budget "$1" ./benchmark rastrigin
	# To the three digits of the peers' figures.
	printf '%.3g\n' "$(column f1 <result)"
}

@test "Rastrigin comes out no worse than with either" {
	# Its minima are about 1 apart, and a median of seven runs scatters by 2.
	export SEEDS=21
	for case in '5 1000 lq' '5 5000 ipop' '10 2000 lq' '10 10000 ipop'; do
		read -r n budget variant <<<"$case"
		bounds "$n" -5 5 >bounds.csv
		holds "rastrigin $case" "$(over_seeds best_of "$budget") <= $(peer rastrigin "$n" "$variant" "best_at_$budget")"
	done
}

# hypervolume_of "IDEAL... NADIR..." OPTION... COMMAND...
hypervolume_of() {
	local box objectives first
	read -ra box <<<"$1"
	objectives=$((${#box[@]} / 2)) first=$(($(wc -l <bounds.csv) + 2))
	optimise --objectives $objectives "${@:2}"
	sed 1d result | cut -f $first-$((first + objectives - 1)) | ./hypervolume "${box[@]}"
}

# front PROBLEM "COUNT LOW HIGH..." "IDEAL... NADIR..." OPTION... COMMAND...
front() {
	local n ours
	# shellcheck disable=SC2086
	bounds $2 >bounds.csv
	n=$(sed 1d bounds.csv | wc -l) ours=$(over_seeds hypervolume_of "$3" --budget 500 "${@:4}")
	holds "$1" "$ours >= $(peer "$1" "$n" pymoo hv_at_1000) && $ours >= 0.95 * $(peer "$1" "$n" trial-rbf hv_at_500)"
}

@test "test problems' fronts after 500 evaluations beat pymoo's after 1000" {
	front zdt1 '30 0 1' '0 0 1 1' ./benchmark zdt1
	front zdt2 '30 0 1' '0 0 1 1' ./benchmark zdt2
	front zdt3 '30 0 1' '0 -0.7734 0.8518 1' ./benchmark zdt3
	front zdt6 '10 0 1' '0.2808 0 1 0.9212' ./benchmark zdt6
	front szdt1 '10 0 1' '0 0 1 1' ./benchmark szdt1
	front dtlz2 '12 0 1' '0 0 0 1 1 1' ./benchmark dtlz2
	front osy '2 0 10 1 1 5 1 0 6 1 1 5 1 0 10' '-274 4 -42 76' --constraints 6 ./benchmark osy
	front tnk '2 0 3.14159265' '0.04 0.04 1.04 1.04' --constraints 2 ./benchmark tnk
}

@test "so do those of the portfolio and the two calibrations" {
	front basel '20 0 1' '-0.111 0.1 -0.047 0.45' "${BASEL[@]}"
	front leak '5 0 15 4 80 140' '0.07 40 2 100' "${LEAK[@]}"
	front hymod '1 1 500 1 0.1 2 1 0.1 0.99 1 0.001 0.1 1 0.1 0.99' '7.5 0.79 8.5 0.9' "${HYMOD[@]}"
}

@test "the rugged ZDT4 is solved within 20000 evaluations, and NSGA-II does there as pymoo's does" {
	bounds 1 0 1 9 -5 5 >bounds.csv
	holds zdt4 "$(over_seeds hypervolume_of '0 0 1 1' --budget 20000 ./benchmark zdt4) >= 0.86"
	near "$(over_seeds hypervolume_of '0 0 1 1' --budget 20000 --method nsga2 ./benchmark zdt4)" \
		"$(peer zdt4 10 nsga2$ hv_at_20000)" 0.03
}
