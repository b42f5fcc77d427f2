#!/usr/bin/env bats
load ../common

setup() {
	enter_scratch
	matsim=$DATA/city/matsim
	berlin=$matsim/berlin/network.xml.gz
}

commuters() {
	citypop --clone "$1" --commuters "$berlin" "$matsim/berlin/plans_hwh_1pct.xml.gz" "${@:2}"
}

gives() {
	[ "$("${@:2}" | tail -1 | tr '\t' ' ')" = "$1" ]
}

# everywhere 'ROW' ARG...: on threads and ranks, with blocks fixed and moving, and stopped and carried on.
everywhere() {
	gives "$1" citysim -j 1 "${@:2}"
	gives "$1" citysim -j 2 --rebalance never "${@:2}"
	gives "$1" citysim -j 3 --rebalance always "${@:2}"
	rm -f saved
	SCALEUTILS_CHECKPOINT_SECONDS=0 citysim -j 1 --checkpoint saved "${@:2}" &
	until [ -e saved ]; do :; done
	kill -USR1 $!
	wait $! || :
	gives "$1" citysim -j 4 --checkpoint saved "${@:2}"
	grep -q ' 1$' "$BUILD/have/mpi.h" || return 0
	gives "$1" ranks 2 citysim -j 1 --rebalance never "${@:2}"
	gives "$1" ranks 2 citysim -j 1 --rebalance always --checkpoint saved "${@:2}"
	# Ranks that share cores are too slow for Berlin's 70,000 steps.
	[ "$2" != "$berlin" ] || [ "$(nproc)" -ge 4 ] || return 0
	gives "$1" ranks 3 citysim -j 1 --rebalance never --checkpoint saved "${@:2}"
	gives "$1" ranks 4 citysim -j 1 --rebalance always "${@:2}"
}

same_events() {
	cmp <(sort "$1") <(zcat "$2" | sort)
}

@test "equil gives MATSim's totals and events" {
	everywhere '201 700 340704 0 48434 262639986' "$matsim/equil/network.xml" "$matsim/equil/plans100.xml" --events events
	same_events events "$matsim/equil/plans100_events.xml.gz"
}

@test "equil's output plans give the link entries that MATSim 2025 published" {
	everywhere '201 700 337299 0 48419 264247225' "$matsim/equil/network.xml" "$matsim/equil/output_plans.xml.gz" --events events
	cmp <(grep 'entered link' events | sort) <(zgrep 'entered link' "$matsim/equil/output_events.xml.gz" | sort)
}

@test "the jammed grid gives MATSim's totals and events" {
	everywhere '2364 9056 661678 1200 31541 10679345795' "$matsim/grid/network.xml.gz" "$matsim/grid/plans.xml.gz" --events events
	same_events events "$matsim/grid/events.xml.gz"
}

@test "Berlin gives MATSim's totals, and every trip's times" {
	commuters 1 -o x1.xml
	everywhere '31120 688236 56099161 14237 91145 263885362182124' "$berlin" x1.xml --flow-factor 0.02 --storage-factor 0.04 --trips trips
	cmp <(sed 1d trips | cut -f 1-4 | tr '\t' , | sort) <(zcat "$matsim/berlin/x1-trips.csv.gz" | sed 1d | tr -d '\r' | sort)
	everywhere '31120 688236 24559154 0 71199 250667757409116' "$berlin" x1.xml
}

@test "three and ten times Berlin give the right totals" {
	commuters 3 -o x3.plans
	everywhere '93360 2064708 94182183 16377 76981 761168572964796' "$berlin" x3.plans --flow-factor 0.1 --storage-factor 0.1
	commuters 10 -o x10.plans
	everywhere '311200 6882360 335508900 63296 79244 2550269693131168' "$berlin" x10.plans --flow-factor 0.3 --storage-factor 0.3
}

@test "six million agents give the right totals" {
	commuters 386 | gives '12012320 265659096 28996286713 1209704 153601 103365953593956984' \
		citysim "$berlin" --flow-factor 12 --storage-factor 12
}

@test "a thousand routes cost what Dijkstra's do" {
	needs METIS
	tr -d '\r' <"$matsim/berlin/routes1000.csv" | sed 1d >wanted
	awk -F , 'BEGIN { print "<population>" } END { print "</population>" } {
		printf "<person id=\"%d\"><plan><activity type=\"a\" link=\"%s\" end_time=\"0\"/>", NR, $1
		printf "<leg mode=\"car\"/><activity type=\"a\" link=\"%s\"/></plan></person>\n", $2 }' wanted |
		cityroute "$berlin" | citysim "$berlin" --flow-factor 10000 --trips trips
	cmp <(column arrive_s <trips) <(cut -d , -f 3 wanted)
}

# The numbers of nodes and links, the length, the time at free speed, and the capacity x length.
measure() {
	zcat -f "$1" | awk -F '"' '/<node / { nodes++ } /<link / { links++; m += $8; s += $8 / $10; room += $8 * $12 }
		END { print nodes, links, m, s, room }'
}

@test "Andorra is within 3% of MATSim's network, and its nodes are in the same places" {
	needs READOSM
	citynet "$DATA/city/osm/andorra.osm.pbf" -o net.xml
	echo "$(measure net.xml) $(measure "$DATA/city/osm/andorra-matsim-network.xml.gz")" |
		awk '{ print; for (i = 1; i <= 5; i++) if ($i < 0.97 * $(i + 5) || $i > 1.03 * $(i + 5)) exit 1 }'
	zcat -f "$DATA/city/osm/andorra-matsim-network.xml.gz" net.xml | awk -F '"' '/<node / {
		if ($2 in x) near += (x[$2] - $4) ^ 2 + (y[$2] - $6) ^ 2 < 0.02 ^ 2
		x[$2] = $4; y[$2] = $6 } END { exit near < 2150 }'
	head -c 1000000 "$DATA/city/osm/andorra.osm.pbf" >short.osm.pbf
	run -1 citynet short.osm.pbf
}

@test "Helsinki and Monaco carry a day's traffic" {
	needs READOSM METIS
	for map in helsinki.osm.pbf monaco.osm.gz; do
		citynet "$DATA/city/osm/$map" -o net.xml
		citypop -n 3000 net.xml | citysim net.xml 2>notes
		grep -q ' 0 by car' notes
		run -1 grep travelling notes
	done
}

@test "Lima's GMNS files give all its links and trips" {
	needs METIS
	lima=$DATA/city/gmns/lima
	citynet "$lima" -o net.xml
	[[ $(measure net.xml) == "2232 6095 "* ]]
	[ "$(citypop --od "$lima/demand.csv.gz" --zones "$lima/node.csv.gz" --one-way net.xml | citysim net.xml | column trips)" = 32041 ]
}
