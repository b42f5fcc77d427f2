# shellcheck shell=bash
# schedplan beside Scotch's remapping and a fresh METIS.  With DATA set, also on Berlin's roads.

# remap_with_scotch GRAPH PARTS: from old.part to scotch.part; prints the seconds, without the conversions.
remap_with_scotch() {
	gcv -ic "$1" hot.grf
	{ wc -l <old.part && awk '{ print NR, $1 }' old.part; } >old.map
	SCOTCH_PTHREAD_NUMBER=1 seconds "scotch_gpart $2 hot.grf new.map -b0.03 -Cd -roold.map -rr1"
	tail -n +2 new.map | sort -n | cut -f 2 >scotch.part
}

# compare JOB PEER PEERS_SECONDS PEERS_PARTITION: rows for time, balance, cut and weight moved.
compare() {
	local theirs=('' '' '')
	[ -z "$3" ] || read -ra theirs < <(awk -f "$TOP/t/plan/score.awk" old.part "$4" hot.graph)
	row "$1" s "$our_s" "$2" "$3"
	row "  heaviest part" "x mean" "${ours[0]}" "$2" "${theirs[0]}"
	row "  cut" edges "${ours[1]}" "$2" "${theirs[1]}"
	row "  weight moved" % "${ours[2]}" "$2" "${theirs[2]}"
}

# hot_spot JOB PARTS: from a map of cold.graph, by gpmetis if it is there, to one of hot.graph.
hot_spot() {
	local scotch_s='' metis_s=''
	if command -v gpmetis >/dev/null; then
		gpmetis cold.graph "$2" >/dev/null
		mv "cold.graph.part.$2" old.part
		metis_s=$(seconds "gpmetis hot.graph $2")
	else
		schedplan map --quiet cold.graph -k "$2" -o old.part || return 0
	fi
	! command -v scotch_gpart >/dev/null || scotch_s=$(remap_with_scotch hot.graph "$2")
	our_s=$(seconds "schedplan rebalance --quiet --from old.part --balance 1.03 hot.graph -k $2 >new.part")
	read -ra ours < <(awk -f "$TOP/t/plan/score.awk" old.part new.part hot.graph)
	compare "schedplan rebalance, $1" scotch_gpart "$scotch_s" scotch.part
	[ -z "$metis_s" ] || compare "schedplan rebalance, $1" gpmetis "$metis_s" "hot.graph.part.$2"
}

awk 'BEGIN { print "speed,capacity"; for (i = 0; i < 1e6; i++) printf "%.3f,%s\n", 1 + 30 * rand(), i % 2 ? "" : i "0000000" }' >workers.csv
row "schedplan split, 2^63 items, 1e6 unequal workers" s "$(seconds 'schedplan split --quiet 9223372036854775808 workers.csv')"
awk 'BEGIN { print "cost"; for (i = 0; i < 1e6; i++) print -100 * log(1 - rand()) }' >costs.csv
head -1001 workers.csv >few.csv
row "schedplan group, 1e6 tasks, 1000 unequal workers" s "$(seconds 'schedplan group --quiet costs.csv few.csv')"
row "schedplan group --contiguous, the same" s "$(seconds 'schedplan group --quiet --contiguous costs.csv few.csv')"

awk -v side=1000 -f "$TOP/examples/plan/grid.awk" >cold.graph
awk -v side=1000 -v hot=4 -f "$TOP/examples/plan/grid.awk" >hot.graph
hot_spot "1e6-vertex grid, 64 parts" 64

if [ -d "${DATA:-}" ]; then
	gzip -dc "$DATA/city/matsim/berlin/network.xml.gz" >roads.xml
	awk -v hot=1 -v centre=1000 -f "$TOP/t/plan/roads.awk" roads.xml >cold.graph
	awk -v hot=4 -v centre=1000 -f "$TOP/t/plan/roads.awk" roads.xml >hot.graph
	hot_spot "Berlin's roads, 64 parts" 64
fi
