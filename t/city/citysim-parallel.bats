#!/usr/bin/env bats
load ../common
load helpers

setup() {
	enter_scratch
	rush
	# Changes of capacity also cut the day into short periods, after each of which blocks may move.
	awk -F '"' 'BEGIN { print "kind,link,start,end,factor" }
		/<link / && ++n % 8 == 0 { print "capacity," $2 "," n / 2 "," n "," n % 3 / 4 }' town.xml >scenario.csv
}

# simulate FOLDER COMMAND...: two short days, with every output in the folder.
simulate() {
	local output outputs=()
	mkdir -p "$1"
	for output in output trips links events districts positions contacts save-plans loads graph map; do
		outputs+=("--$output" "$1/$output")
	done
	"${@:2}" town.xml rush.plans --scenario scenario.csv --end-time 330 --days 2 --bin 120 --spread 0.1 --carriers 20 \
		--flow-factor 0.7 --storage-factor 0.3 "${outputs[@]}"
}

@test "threads and moving blocks change no output" {
	simulate one citysim -j 1
	[ "$(column forced <one/output | head -1)" -gt 0 ]
	simulate fixed citysim -j 2 --rebalance never
	diff -r one fixed
	run -0 simulate moving citysim -j 4 --rebalance always --stats
	[[ $output =~ moved\ [1-9] ]]
	diff -r one moving
	OMP_THREAD_LIMIT=2 simulate limited citysim -j 3
	diff -r one limited
}

@test "ranks and moving blocks change no output" {
	needs MPI
	simulate one citysim -j 1
	run -0 simulate three ranks 3 citysim -j 1 --rebalance always --stats
	[[ $output =~ moved\ [1-9] ]]
	diff -r one three
	simulate mixed ranks 2 citysim -j 2 --rebalance always
	diff -r one mixed
}

@test "a run carries on from its checkpoint to the same bytes, with other workers" {
	simulate one citysim -j 1
	SCALEUTILS_CHECKPOINT_SECONDS=0 simulate saving citysim -j 3 --checkpoint saved
	diff -r one saving
	run -0 simulate resumed citysim -j 2 --checkpoint saved
	[[ $output == *"carrying on from 00:05:31 of day 2"* ]]
	diff -r one resumed
	run -1 simulate other citysim --seed 2 --checkpoint saved
	[[ $output == *saved:* ]]
}

@test "a signal leaves a checkpoint in mid-traffic, from which ranks carry on" {
	simulate one citysim -j 1
	interrupted() {
		SCALEUTILS_CHECKPOINT_SECONDS=0 citysim -j 2 --checkpoint saved "$@" &
		until [ -e saved ]; do :; done
		kill -USR1 $!
		wait $!
	}
	run -1 simulate stopped interrupted
	[[ $output == *"the same command carries on from saved"* ]]
	[ -z "$(ls stopped)" ]
	needs MPI
	SCALEUTILS_CHECKPOINT_SECONDS=0 simulate stopped ranks 2 citysim --checkpoint saved --rebalance always
	diff -r one stopped
}
