#!/usr/bin/env bats
# schedplan against exactly solved cases, the published GPU configurations, and real road networks.
load ../common
load ../plan/reported

# case_of KIND NUMBER FILTER
case_of() {
	jq -r ".$1[$2] | $3" "$DATA/city/sched/cases.json"
}

cases() {
	jq ".$1 | keys[]" "$DATA/city/sched/cases.json"
}

# hot_spot COLD.graph HOT.graph PARTS: rebalances a map of the first for the second, and sets balance, cut and moved.
hot_spot() {
	schedplan map "$1" -k "$3" -o old.part
	schedplan rebalance --from old.part --balance 1.03 "$2" -k "$3" -o new.part
	read -r balance cut moved < <(awk -f "$TOP/t/plan/score.awk" old.part new.part "$2")
	near "$balance" 0 1.03
}

@test "the GPU and CPU configurations of the Mexie paper" {
	for row in 0,22,182 1,22,137 0,44,91 2,22,91 1,44,69 0,66,61 3,22,46 2,44,46 1,66,46 0,88,46 4,0,45.45454545; do
		IFS=, read -r gpus cpus time <<<"$row"
		run -0 --separate-stderr schedplan split 4000 <<<$'speed,capacity,count\n'"22,1000,$gpus"$'\n'"1,,$cpus"
		[ "$(reported makespan)" = "$time" ]
	done
	for gpus in 1 2 3; do
		run -1 schedplan split 4000 <<<$'speed,capacity,count\n'"22,1000,$gpus"
		[[ $output == *"short by $((4000 - 1000 * gpus))" ]]
	done
}

@test "every split has the exact chunks" {
	for n in $(cases split); do
		case_of split "$n" '"speed,capacity", ([.speed, .capacity] | transpose[] | @csv)' >workers.csv
		schedplan split "$(case_of split "$n" .N)" workers.csv | column count | diff - <(case_of split "$n" '.chunks[]')
	done
	[ "$n" = 15 ]
}

@test "every grouping is at its optimum" {
	for n in $(cases group); do
		case_of group "$n" '"speed", .speed[]' >workers.csv
		run -0 --separate-stderr schedplan group <(case_of group "$n" '"cost", .cost[]') workers.csv
		near "$(reported makespan)" "$(case_of group "$n" .optimum)" 1e-7
	done
	[ "$n" = 5 ]
}

@test "every mapping and rebalancing is at its optimum" {
	needs METIS
	for n in $(cases remap); do
		# shellcheck disable=SC2016
		case_of remap "$n" '"\(.w | length) \(.edges | length) 111", (range(.w | length) as $v | [.state[$v], .w[$v],
			(.edges[] | select(.[0] == $v or .[1] == $v) | .[0] + .[1] - $v + 1, .[2])] | @tsv)' >graph
		case_of remap "$n" '"speed", .r[]' >workers.csv
		case_of remap "$n" '.old[]' >old.part
		job=(--throughput "$(case_of remap "$n" .bandwidth)" graph workers.csv)
		run -0 --separate-stderr schedplan map "${job[@]}"
		near "$(reported makespan)" "$(case_of remap "$n" .T_best)" 1e-7
		for row in $(case_of remap "$n" '.by_theta[] | "\(.theta),\(.objective)"'); do
			run -0 --separate-stderr schedplan rebalance --from old.part --steps "${row%,*}" "${job[@]}"
			near "$(reported 'total time')" "${row#*,}" 1e-7
			run -0 --separate-stderr schedplan rebalance --from old.part --steps "${row%,*}" --method ga "${job[@]}"
			near "$(awk "BEGIN { print $(reported 'total time') / ${row#*,} }")" 1 0.1
		done
	done
	[ "$n" = 2 ]
}

@test "a hot spot in a million vertices moves under 25%, with no more cut than Scotch's 21452" {
	needs METIS
	awk -v side=1000 -f "$TOP/examples/plan/grid.awk" >cold.graph
	awk -v side=1000 -v hot=4 -f "$TOP/examples/plan/grid.awk" >hot.graph
	hot_spot cold.graph hot.graph 64
	near "$moved" 0 25
	near "$cut" 0 21452
}

@test "road networks reach the balance, moving under a quarter of their weight" {
	needs METIS
	for job in matsim/berlin/network:{8,64,256} osm/andorra-matsim-network:{8,32}; do
		for hot in 1 4; do
			gzip -dc "$DATA/city/${job%:*}.xml.gz" | awk -v hot=$hot -v centre=1000 -f "$TOP/t/plan/roads.awk" >$hot.graph
		done
		hot_spot 1.graph 4.graph "${job#*:}"
		near "$moved" 0 25
	done
}
