#!/usr/bin/env bats
load ../common

# recorded_cases SHELL: each command line must print and return what it did with GNU parallel.
recorded_cases() {
	local cases=$DATA/tasks/parallel-cases name wanted status count=0
	while read -r name wanted; do
		mkdir "$name"
		status=0
		P=stealrun PARALLEL_SHELL=$1 env -C "$name" bash "$cases/$name.cmd" </dev/null >"$name.out" || status=$?
		cmp "$name.out" "$cases/$name.out"
		[ "$name $status" = "$name $wanted" ]
		count=$((count + 1))
	done < <(tail -n +2 "$cases/status.tsv")
	[ "$count" -ge 26 ]
}

@test "stealrun matches GNU parallel's recorded cases under bash" {
	recorded_cases bash
}

@test "stealrun matches GNU parallel's recorded cases under dash" {
	needs dash
	recorded_cases dash
}
