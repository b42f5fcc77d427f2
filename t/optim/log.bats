#!/usr/bin/env bats
# shellcheck disable=SC2016
load helpers

@test "a run cut off anywhere carries on to the same log, with one slot or in batches" {
	use_benchmark
	variables 3 0 1 >bounds.csv
	for options in '-j 1 ./benchmark rosenbrock' '-j 3 --sync --objectives 2 ./benchmark zdt1' \
		'-j 2 --sync --method ga --population 10 --maximize ./benchmark sphere'; do
		rm -f whole
		# shellcheck disable=SC2086
		gaopt --vars bounds.csv --budget 70 --log whole --worker $options
		for bytes in 5 900 4000; do
			head -c $bytes whole >part
			cp whole.problem part.problem
			# shellcheck disable=SC2086
			gaopt --vars bounds.csv --budget 70 --log part --worker $options
			cmp <(untimed whole) <(untimed part)
		done
	done
}

@test "after kill -9 no finished evaluation is repeated, and the budget can grow" {
	command='echo {x} >>calls; if [ {#} = 25 ] && mkdir once; then sleep 60; fi; echo {x}'
	gaopt --var x=0:1 --var y=0:1 --budget 1000 -j 3 --log log -- "$command" 3>&- &
	until [ -d once ]; do sleep 0.01; done
	kill -9 $!
	wait $! || true
	cp log before
	more=$(($(wc -l <before) + 20))
	rm calls
	run -0 gaopt --var x=0:1 --var y=0:1 --budget $more -j 2 --log log -- "$command"
	cmp -n "$(wc -c <before)" before log
	[ "$(wc -l <calls)" = 21 ]
	[ "$(sed 1d log | cut -f 3,4 | sort -u | wc -l)" = $more ]
	[ "$(column id <log | sort -u | wc -l)" = $more ]
}

@test "a search resumed on other slots or with another method builds on the log" {
	use_benchmark
	variables 6 -5 5 >bounds.csv
	gaopt --vars bounds.csv --method de --budget 60 -j 3 --log log --worker ./benchmark ellipsoid
	gaopt --vars bounds.csv --budget 80 -j 1 --log log --worker ./benchmark ellipsoid >best
	near "$(column f1 <best)" 0 1e-6
}

@test "TERM ends the evaluations, logs none of them as failed, and writes the best so far" {
	gaopt --var x=0:1 -j 1 --log log -o best -- '[ {#} != 4 ] || { touch waiting; sleep 60; }; echo {x}' 3>&- &
	until [ -e waiting ]; do sleep 0.01; done
	run -1 gaopt --var x=0:1 --log log true
	[ "$output" = "gaopt: log is in use by another run" ]
	kill $!
	wait $! || [ $? = 1 ]
	[ "$(column status <log | xargs)" = "ok ok ok" ]
	[ "$(column f1 <best)" = "$(column f1 <log | sort -g | head -n 1)" ]
}

@test "the log of another problem, or another file, is refused and left as it was" {
	gaopt --var x=0:1 --budget 3 --log log echo
	cp log before
	run -1 gaopt --var x=0:2 --log log echo
	[[ $output == *'it has "variable x=0:1" where this has "variable x=0:2"' ]]
	run -1 gaopt --var x=0:1 --maximize --log log echo
	run -1 gaopt --var x=0:1 --log log /bin/echo
	run -1 gaopt --var y=0:1 --log log echo
	run -1 gaopt --var x=0:1 --log log -o log echo
	cmp before log
	printf precious >notes
	run -1 gaopt --var x=0:1 --log notes echo
	[ "$(cat notes)" = precious ]
}

@test "a stored log opens, and gives its best row without evaluating" {
	cp "$BATS_TEST_DIRNAME"/stored.tsv* .
	gaopt --var x=0:1 --var 'm=a,b c' --constraints 1 --budget 4 --log stored.tsv -- ./gone >best
	[ "$(tail -n 1 best)" = $'5\tok\t0.25\tb c\t2\t-1\t0.500000' ]
}

@test "a full disk under the log stops the run" {
	run -1 gaopt --var x=0:1 --log /dev/full echo
	[[ $output == *"No space left on device"* ]]
}
