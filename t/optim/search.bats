#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154
load helpers

@test "the parts of the search give their known values" {
	unit optim/search
}

@test "the default follows a curved valley in under a third of the evaluations of plain CMA-ES" {
	use_benchmark
	variables 5 -5 5 >bounds.csv
	for method in auto cmaes; do
		gaopt --vars bounds.csv --method $method --target 1e-6 --budget 6000 -j 1 --worker -- ./benchmark rosenbrock >$method.tsv
		near "$(column f1 <$method.tsv)" 0 1e-6
	done
	[ "$((3 * $(column id <auto.tsv)))" -lt "$(column id <cmaes.tsv)" ]
}

@test "every method, also on islands, finds the bottom of a bowl" {
	use_benchmark
	for options in ga de cmaes race 'ga --islands 3 --population 12' 'auto --islands 2' 'auto -j 4'; do
		# shellcheck disable=SC2086
		gaopt --var a=-5:5 --var b=-5:5 --target 1e-3 --budget 4000 -j 1 --method $options --worker -- ./benchmark sphere >best
		near "$(column f1 <best)" 0 1e-3
	done
}

@test "real, log, integer and categorical variables are optimised together, and a constant stays" {
	formula '($1 - 1)^2 + log(100 * $2)^2 + ($3 - 7)^2 + ($4 != "b") + $5'
	gaopt --var x=-5:5 --var k=1e-4:1:log --var n=1:20:int --var m=a,b,c --var c=2:2 --budget 300 -j 1 --worker ./model >best
	[ "$(cut -f 5-7 best | tail -n 1)" = $'7\tb\t2' ]
	near "$(column k <best)" 0.01 1e-5
	near "$(column x <best)" 1 1e-3
}

@test "a maximum on the bounds is found exactly, and keeps its sign" {
	formula '$1 - $2'
	gaopt --var x=0:0.3 --var y=0.1:5 --maximize --target 0.19999999 -j 1 --worker ./model >best
	[ "$(cut -f 3,4 best | tail -n 1)" = $'0.3\t0.1' ]
	near "$(column f1 <best)" 0.2 1e-15
}

@test "an optimum on two constraints is found, and is feasible" {
	formula '($1 - 2)^2 + ($2 - 1)^2, $1^2 - $2, $1 + $2 - 2'
	gaopt --var x=-3:3 --var y=-3:3 --constraints 2 --budget 120 -j 1 --worker ./model >best
	near "$(column f1 <best)" 1.0005 0.0005
}

@test "with no feasible point the nearest is printed, and the status is 1" {
	formula '$1, 2 - $1'
	run -1 --separate-stderr gaopt --var x=0:1 --constraints 1 --budget 40 -j 1 --worker ./model
	[ "$(column x <<<"$output")" = 1 ]
	[[ $stderr == *"no point met the constraints"* ]]
}

@test "the front is what no logged point dominates, and it lies on the true one" {
	use_benchmark
	for options in '--budget 200' '--budget 3000 --method nsga2 --population 40'; do
		rm -f log
		# shellcheck disable=SC2086
		variables 4 0 1 | gaopt --vars - --objectives 2 $options -j 1 --log log --plot front.svg --worker ./benchmark zdt1 >front
		sed 1d log | sort -g -k 7,7 -k 8,8 | awk 'NR == 1 || $8 < least { least = $8; print $1 }' | cmp - <(column id <front)
		[ "$(awk 'NR > 1 && $8 - (1 - sqrt($7)) < 0.02' front | wc -l)" -gt 50 ]
		grep -q '<circle' front.svg
	done
}

@test "no point is evaluated twice, and a finite space is exhausted" {
	formula '($1 - 3)^2 + ($2 == "a")'
	for method in auto ga de cmaes race; do
		run -0 gaopt --var n=1:12:int --var m=a,b,c --method $method -j 3 --log $method --worker ./model
		[[ $output == *"36 evaluations"*"running out of new points"* ]]
		[ "$(cut -f 3,4 $method | sort -u | wc -l)" = 37 ]
	done
}

@test "with noise the result is a mean of repeats, not the luckiest draw" {
	formula '($1 - 1)^2 + ($2 + 2)^2 + 2 * rand() - 1'
	gaopt --var x=-5:5 --var y=-5:5 --noisy --budget 800 -j 1 --log log --worker ./model >best
	near "$(column f1 <best)" 0 0.5
	near "$(column x <best)" 1 0.4
	near "$(column f1 <log | sort -g | head -n 1)" -1 0.3
}

@test "a region where the evaluator fails is logged as such and avoided" {
	formula '($1 < 0 ? "FAIL" : ($1 - 0.5)^2 + $2^2)'
	gaopt --var x=-5:5 --var y=-5:5 --target 1e-8 -j 1 --log log --worker ./model >best
	near "$(column x <best)" 0.5 1e-3
	[ "$(awk '$3 < 0 { print $2, $5 }' log | sort -u)" = "failed NaN" ]
}

@test "starting points come first, once each, and a bad one is refused with its line" {
	formula '$1^2'
	printf 'M;X\nb;0,25\na;-1\nb;0,25\n' >start.csv
	gaopt --var x=-1:1 --var m=a,b --start start.csv --budget 3 -j 1 --log log --worker ./model
	[ "$(sed -n 2,3p log | cut -f 3,4)" = $'0.25\tb\n-1\ta' ]
	[ "$(grep -c '0.25	b' log)" = 1 ]
	run -1 gaopt --var x=0:1 --var m=a,b --start start.csv --worker ./model
	[ "$output" = "gaopt: start.csv:3: x = -1 is outside its bounds" ]
}

@test "only points that the filter passes are evaluated, even if they are rare" {
	formula '($1 - 3)^2 + ($2 - 3)^2 - 0.01' && mv model.awk filter.awk && sed s/model.awk/filter.awk/ model >filter
	formula '$1 + $2'
	gaopt --var x=-5:5 --var y=-5:5 --filter-worker 'sh filter' --budget 100 -j 1 --log log --worker ./model >best
	[ "$(awk 'NR > 1 && ($3 - 3)^2 + ($4 - 3)^2 <= 0.01' log | wc -l)" = 100 ]
	near "$(column f1 <best)" 5.8586 0.02
}

@test "a filter may answer by its status alone, and a broken one stops the run" {
	gaopt --var n=1:6:int --filter 'test 3 -lt' --budget 3 --log log echo
	[ "$(column n <log | sort | xargs)" = "4 5 6" ]
	run -1 gaopt --var n=1:6:int --filter 'echo broken >&2; exit 1; :' echo
	[[ $output == *"the filter failed"*broken ]]
}

@test "a run stops on stagnation and on time" {
	formula 1
	run -0 gaopt --var x=0:1 --stagnation 25 -j 1 --worker ./model
	[[ $output == *"26 evaluations"*"stopped by stagnation"* ]]
	run -0 gaopt --var x=0:1 --time 1 -j 1 -- '[ {#} = 1 ] || sleep 60; echo {x}'
	[[ $output == *"1 evaluations"*"stopped by the time limit"* ]]
}

@test "a slow evaluation holds up no other slot" {
	gaopt --var x=0:1 --budget 30 -j 2 --log log -- '[ {#} != 1 ] || until [ "$(wc -l <log)" = 30 ]; do sleep 0.01; done; echo {x}'
	[ "$(column id <log | tail -n 1)" = 1 ]
}

@test "a synchronous run is the same on any slots, ranks and instruction set" {
	use_benchmark
	variables 3 0 1 >bounds.csv
	same=(--vars bounds.csv --objectives 2 --budget 70 --sync --worker -- ./benchmark zdt3)
	gaopt -j 1 --log one "${same[@]}"
	SCALEUTILS_ISA=v1 MEAN_SLEEP_S=0.002 gaopt -j 5 --log five "${same[@]}"
	gaopt -j 1 --seed 2 --log other "${same[@]}"
	cmp <(untimed one) <(untimed five)
	run -1 cmp <(untimed one) <(untimed other)
	needs MPI
	ranks 2 gaopt -j 2 --log ranks "${same[@]}"
	cmp <(untimed one) <(untimed ranks)
}

@test "bad declarations and options are refused with the cause" {
	while IFS='|' read -r options cause; do
		# shellcheck disable=SC2086
		run -2 gaopt $options -- echo </dev/null
		[[ $output == *"$cause"* ]] || { echo "$options: $output" && false; }
	done <<-'END'
		--budget 5|no variables
		--var x=1:0|above the upper
		--var x=0:1:log|above zero
		--var x=0.5:3:int|whole bounds
		--var x=0,5:1,5|decimal mark
		--var x=0..5|LOW:HIGH
		--var x=a,a|given twice
		--var x=0:1 --var x=0:2|declared twice
		--var f1=0:1|column of the results
		--var x=0:1 --objectives 2 --method de|one objective
		--var x=a,b --method cmaes|not a category
		--var x=0:1 --metric nse|needs --observed
	END
}

@test "the portfolio and leakage examples give fronts from their samples" {
	"$EXAMPLES/portfolio/run.sh" >portfolios
	[ "$(wc -l <portfolios)" -gt 30 ]
	"$EXAMPLES/leakage/run.sh" "$EXAMPLES"/leakage/sample-{network.inp,readings.tsv} J1,J4 250,0 --budget 300 -j 1 >leaks
	near "$(column f1 <leaks | head -n 1)" 0.66 0.04
}

@test "the docking example binds its sample ligand" {
	needs xtb
	"$EXAMPLES/docking/run.sh" gfnff "$EXAMPLES"/docking/sample-{pocket,ligand}.xyz --budget 12 -j 1 >best
	near "$(column f1 <best)" -10 10
	[ "$(head -n 1 docking.tsv.runs/best/complex.xyz)" = 18 ]
}
