#!/usr/bin/env bats
# shellcheck disable=SC2016,SC1083
load ../common
load helpers

@test "shares, remainders and thieves hand out every task exactly once" {
	unit farm/stealing
}

@test "under MPI, output is whole and in order, on stdout and through MPI-IO" {
	needs MPI
	stealrun -k --sweep i=1:40:1 'seq {i}000' >wanted
	ranks 3 stealrun -k --sweep i=1:40:1 'seq {i}000' | cmp - wanted
	MPIR_CVAR_NOLOCAL=1 ranks 3 stealrun -k -o out --joblog log --sweep i=1:40:1 'seq {i}000'
	cmp out wanted
	column Seq <log | diff <(seq 40) -
}

@test "ranks steal from the one that a plan gives everything to, unless told not to" {
	needs MPI
	printf 'rank\toffset\tcount\n1\t0\t12\n' >map
	for policy in random ordered none; do
		run -0 ranks 3 stealrun -j1 --plan map --steal $policy --sweep i=1:12:1 'sleep 0.02; echo $PARALLEL_PID {i}'
		cut -d' ' -f2 <<<"$output" | sort -n | diff <(seq 12) -
		[ "$(cut -d' ' -f1 <<<"$output" | sort -u | wc -l)" = "$([ $policy = none ] && echo 1 || echo 3)" ]
	done
}

@test "workers on all ranks make one table, and all ranks return one status" {
	needs MPI
	run -3 ranks 3 stealrun -k -o out --worker --collect --sweep i=1:5000:1 'sed -u "s/^[123]000/FAIL/"'
	{ echo i && seq 5000 | grep -v '^[123]000'; } | cmp - out
}

@test "a task may be an MPI program" {
	needs MPI
	run -0 ranks 2 stealrun -k ::: 'stealrun echo ::: alone' "$MPIEXEC -n 2 stealrun echo ::: nested"
	[ "$output" = $'alone\nnested' ]
}

@test "--halt stops all ranks, and stdin is refused" {
	needs MPI
	run -7 ranks 2 stealrun -j1 --halt now,fail=1 ::: 'sleep 30' 'exit 7'
	run -255 ranks 2 stealrun echo
	[[ $output == *"name a file"* ]]
}

@test "after kill -9 of a rank nothing is left, and other ranks resume to the same bytes" {
	needs MPI
	make_family
	task='if [ {} = 150 ] && mkdir once 2>/dev/null; then echo $PARALLEL_PID >rank; ./family; fi; seq {}'
	options=(-j2 -k -o out --joblog log --resume --sweep i=1:300:1)
	ranks 3 stealrun "${options[@]}" "$task" >/dev/null 2>&1 3>&- &
	eventually has_lines 4 pids
	eventually has_lines 50 log
	kill -9 "$(cat rank)"
	wait $! || true
	eventually none_alive pids
	ranks 2 stealrun "${options[@]}" "$task"
	stealrun -k --sweep i=1:300:1 seq | cmp - out
}

@test "a simulation gives the makespans that can be worked out by hand" {
	{
		stealrun --joblog - true ::: </dev/null
		printf '%d\t:\t0\t%d\t0\t0\t0\t0\tx\n' 1 4 2 4 3 1 4 1
	} >log
	run -0 stealrun --simulate 2 --latency 0.5 --joblog log --timeline t.svg
	[ "$(column simulated_s <<<"$output" | paste -sd' ')" = "6.5 6.5 8" ]
	[ "$(column efficiency <<<"$output" | tail -1)" = 0.6250 ]
	grep -q simulated t.svg
}
