# For tests of pools and rings.
# shellcheck source=helpers.bash
. "$TOP/t/farm/helpers.bash"

setup() {
	needs ZMQ
	enter_scratch
}

# Only this shell's own jobs that still run.
end_background() {
	local pid
	for pid in $(jobs -pr | grep -Fxf started 2>/dev/null); do
		{ kill -KILL "$pid" && wait "$pid"; } 2>/dev/null || true
	done
}

teardown() {
	end_background
	[ ! -f pool/key ] || [ -f scenario.bash ] || workbind stop pool
}

# background COMMAND...: $! is then its pid; it is killed after the test.
background() {
	"$@" 3>&- &
	echo $! >>started
}

# soon COMMAND...: wait for it to succeed, long enough for a loaded machine.
soon() {
	local until=$((SECONDS + 60))
	until "$@"; do
		((SECONDS < until)) || { echo "never: $*" && return 1; }
		sleep 0.05
	done
}

# rows TOOL DIR KIND COUNT: whether the status has so many rows of that kind.
rows() {
	local table
	table=$("$1" status "$2") && [ "$(grep -c "^$3" <<<"$table")" = "$4" ]
}

# Makes ./gated, a task that notes its start in "starts", waits for the file "gate", and prints its value.
make_gated() {
	cat >gated <<-'END'
		#!/bin/sh
		echo "$1" >>starts
		until [ -e gate ]; do sleep 0.05; done
		echo "$1"
	END
	chmod +x gated
}

# scenario_under COMMAND...: run the test's function "scenario", with errexit, in a shell that the command starts.
scenario_under() {
	declare -f scenario background end_background soon rows has_lines ends_with make_gated queue_holds peer all_agree >scenario.bash
	run "$@" bash -ec '. ./scenario.bash; trap end_background EXIT; set -x; scenario'
	# shellcheck disable=SC2154 # set by run
	[ "$status" != 77 ] || skip "$output"
	[ "$status" = 0 ]
}

on_slurm() {
	scenario_under "$TOP/t/slurm.sh"
}

queue_holds() {
	[ "$(squeue -h "${@:2}" | wc -l)" = "$1" ]
}

# peer NAME [OPTION...]: start one in "ring"; its pid is then in NAME.pid.
peer() {
	background ringrun start ring --name "$1" -j2 "${@:2}"
	echo $! >"$1.pid"
}

kill_peer() {
	kill -KILL "$(cat "$1.pid")"
	wait "$(cat "$1.pid")" 2>/dev/null || true
	rm "$1.pid"
}

# all_agree FILE NAME...: whether each peer gives that output for the latest run.
all_agree() {
	local name
	for name in "${@:2}"; do
		ringrun collect ring --name "$name" | cmp - "$1" || return
	done
}

# count_through_faults SEED: count Langford pairings while peers join, all but one die, and then all die with their
# journals torn.  The seed picks the moments and the survivor.
count_through_faults() {
	local names=(a b c d) name survivor launcher
	RANDOM=$1
	after_some_tasks() { soon has_lines $(($(wc -l <starts) + 1 + RANDOM % 12)) starts; }
	touch starts
	peer a --patience 1
	background stealrun --ring ring -k -o out --sweep t=0:127:1 \
		'echo >>starts; [ -e hurry ] || sleep 0.1; [ {t} -lt 100 ] || until [ -e hurry ]; do sleep 0.1; done
		langford 12 --task {t}/7'
	launcher=$!
	for name in b c d; do
		after_some_tasks
		peer $name --patience 1
	done
	sleep "0.$((RANDOM % 10))"
	survivor=${names[RANDOM % 4]}
	for name in "${names[@]}"; do
		[ "$name" = "$survivor" ] || kill_peer "$name"
	done
	sleep "$((RANDOM % 2)).$((RANDOM % 10))"
	kill_peer "$survivor"
	for name in ring/peers/*/*.journal; do
		truncate -s "-$((RANDOM % 200))" "$name"
	done
	touch hurry
	for name in "${names[@]}"; do
		peer "$name" --patience 1
	done
	wait $launcher
	[ "$(langford --merge out)" = 108144 ]
	for name in "${names[@]}"; do
		[ "$(ringrun collect ring --name "$name" | langford --merge)" = 108144 ]
	done
	ringrun stop ring
}
