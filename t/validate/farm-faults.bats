#!/usr/bin/env bats
# The count of Langford pairings, L(2,12) = 108144, through faults from many seeds; and Slurm's own timed signal.
# shellcheck disable=SC2016,SC2317,SC1083
load ../common
load ../farm/network

@test "a ring's Langford count is exact through faults, from 24 seeds" {
	for first in 2 8 14 20; do
		runs=()
		for seed in $(seq $first $((first + 5))); do
			mkdir "$seed"
			(cd "$seed" && trap end_background EXIT && set -e && { count_through_faults "$seed"; touch passed; }) 3>&- &
			runs+=($!)
		done
		wait "${runs[@]}"
	done
	[ "$(find . -name passed | wc -l)" = 24 ]
}

@test "the requeueing job script saves at the signal that Slurm sends before the time limit" {
	scenario() {
		sbatch --time=1 --signal=B:USR1@55 "$TOP/examples/farm/requeue.sbatch" \
			stealrun -j2 --checkpoint saved -o out --sweep i=1:999:1 'sleep 0.5; echo {i}'
		soon grep -qs 'stopped after' slurm-1.out
		soon queue_holds 1 -t pending
		has_lines 2 out
	}
	on_slurm
}
