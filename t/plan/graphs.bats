#!/usr/bin/env bats
# schedplan map, rebalance and replay.
load ../common
load reported

grid() {
	awk -v side="$1" -v hot="${2:-}" -f "$TOP/examples/plan/grid.awk"
}

# squares SIDE N: the grid cut into N x N squares.
squares() {
	awk -v side="$1" -v n="$2" 'BEGIN {
		for (v = 0; v < side * side; v++) print int(v / side * n / side) * n + int(v % side * n / side) }'
}

# score [OLD] NEW GRAPH: sets balance, cut and moved.
score() {
	read -r balance cut moved < <(awk -f "$TOP/t/plan/score.awk" "$@")
}

at_most() {
	near "$1" 0 "$2"
}

refuses() {
	run -1 schedplan rebalance --from /dev/null --balance 1 - -k 2 <<<"$1"
	[[ $output == "schedplan: stdin:$2"* ]]
}

@test "small graphs are rebalanced as brute force would" {
	unit plan/graphs
}

@test "a hot spot is balanced by moving hardly more than must move" {
	grid 200 4 >hot.graph
	squares 200 4 >old.part
	run -0 --separate-stderr schedplan rebalance --from old.part --balance 1.03 hot.graph -k 16 -o new.part
	score old.part new.part hot.graph
	floor=$(tail -n +2 hot.graph | cut -d ' ' -f 1 | paste - old.part | awk '{ load[$2] += $1; total += $1 }
		END { for (p in load) if (load[p] > 1.03 * total / 16) over += load[p] - 1.03 * total / 16; print 100 * over / total }')
	at_most "$balance" 1.03
	near "$moved" "$floor" 0.1
	at_most "$cut" 1900
	[ "$(reported cut)" = "$cut" ]
}

@test "a map that is good enough, or dear to leave, is kept" {
	grid 40 4 >hot.graph
	squares 40 4 >old.part
	schedplan rebalance --from old.part --balance 3 hot.graph -k 16 | cmp - old.part
	run -0 --separate-stderr schedplan rebalance --from old.part --steps 5 --throughput 0.1 hot.graph -k 16 -o new.part
	[[ ${stderr:?} == *"does not pay"* ]]
	cmp new.part old.part
}

@test "the genetic algorithm gains, repeats itself, and does not beat the default" {
	grid 12 4 >hot.graph
	squares 12 2 >old.part
	job=(schedplan rebalance --from old.part --steps 100 --throughput 4 hot.graph -k 4)
	run -0 --separate-stderr "${job[@]}" --method ga -o ga.part
	genetic=$(reported 'total time')
	at_most "$genetic" "$(($(reported against) * 9 / 10))"
	"${job[@]}" --method ga | cmp - ga.part
	run -0 --separate-stderr "${job[@]}"
	at_most "$(reported 'total time')" "$genetic"
}

@test "workers may join and leave" {
	grid 40 >grid.graph
	squares 40 2 >old.part
	for workers in 3 6; do
		schedplan rebalance --from old.part --balance 1.02 grid.graph -k $workers -o new.part
		[ "$(sort -u new.part | wc -l)" = $workers ]
		score old.part new.part grid.graph
		at_most "$balance" 1.02
		at_most "$moved" 34
	done
	[ "$(schedplan rebalance --from old.part --steps 1 grid.graph -k 3 | sort -u | paste -sd ' ')" = "0 1 2" ]
	printf '0\n1\n' >old.part
	[ "$(schedplan rebalance --from old.part --steps 9 -k 1 <<<$'2 0 110\n0 5\n0 5' | paste -sd ' ')" = "0 0" ]
}

@test "a balance that no map has is an error" {
	printf '0\n0\n1\n' >old.part
	run -1 schedplan rebalance --from old.part --balance 1.03 -k 2 <<<$'3 0 010\n10\n1\n1'
	[[ $output == *"heaviest block alone makes it 1.6667" ]]
	run -1 schedplan rebalance --from old.part --balance 1.03 -k 2 <<<$'3 0 010\n1\n1\n1'
	[[ $output == *"there is no map"*"1.3333" ]]
}

@test "map follows speeds up to the capacities" {
	needs METIS
	grid 60 >grid.graph
	printf 'speed,capacity,count\n22,1000,2\n1,,2\n2,,1\n' >workers.csv
	run -0 --separate-stderr schedplan map --throughput 1000 grid.graph workers.csv -o grid.part
	[ "$(reported 'lower bound')" = 400 ]
	at_most "$(reported makespan)" 403
	[ "$(sort -n grid.part | uniq -c | awk '$2 < 2 && $1 > 1000' | wc -l)" = 0 ]
	run -1 schedplan map grid.graph - <<<$'speed,capacity\n1,3000'
	[[ $output == *"short by 600" ]]
}

@test "map uses one worker when talking is too dear, and copes with more workers than blocks" {
	needs METIS
	[ "$(grid 20 | schedplan map --throughput 0.001 -k 8 | sort -u | wc -l)" = 1 ]
	[ "$(grid 2 | schedplan map --throughput 100 -k 50 | sort -u | wc -l)" = 4 ]
	[ "$(grid 2 | schedplan map -k 1 | paste -sd ' ')" = "0 0 0 0" ]
}

@test "map keeps heavy traffic on the fast channels" {
	needs METIS
	printf 'name,speed\na,1\nb,1\na,1\nb,1\n' >workers.csv
	printf 'from,to,throughput\n*,*,1\na,a,100\nb,b,100\n' >channels.csv
	grid 50 >grid.graph
	run -0 --separate-stderr schedplan map --throughput channels.csv grid.graph workers.csv
	at_most "$(reported makespan)" 660
	run -1 schedplan map --throughput - grid.graph workers.csv <<<$'from,to,throughput\na,a,1'
	[[ $output == *"no channel joins ranks 0 and 1"* ]]
}

@test "comments, CRLF, gzip, sizes and isolated vertices are read" {
	printf '0\n0\n0\n' >old.part
	printf '%% a graph\r\n3 1 111\r\n5 10 2 7\r\n%% more\r\n6 10 1 7\r\n9 20\r\n\r\n' | gzip >graph.gz
	run -0 --separate-stderr schedplan rebalance --from old.part --balance 1 graph.gz -k 2
	[ "${lines[*]}" = "0 0 1" ]
	[ "$(reported moved)" = 9 ]
	run -0 schedplan rebalance --from old.part --balance 2 -k 2 <<<$'3 1\n\n3\n2'
}

@test "a malformed graph gets the line and the cause" {
	refuses $'3 2\n2\n1 3\n\n' "3: vertex 2 lists 3, but vertex 3 (line 4) does not list 2"
	refuses $'2 1 001\n2 5\n1 6' "2: edge 1-2 weighs 5 here, but 6 on line 3"
	refuses $'2 2\n2\n1' "1: the header says 2 edges, but there are 1"
	refuses $'2 0\n2\n1' "1: the header says 0 edges, but there are 1"
	refuses $'2 1\n1\n0' "2: vertex 1 lists itself"
	refuses $'2 1\n2\n0' "3: neighbour 0: vertices are numbered from 1 to 2"
	refuses $'2 1\n2 2\n1' "2: vertex 1 lists neighbour 2 twice"
	refuses $'2 1 010\n1.5 2\n1 1' "2: the vertex's weight must be a whole number"
	refuses $'2 1 1\n2\n1 1' "2: an edge's weight is missing"
	refuses $'3 1\n2\n1' "3: the file ends after 2 of the header's 3 vertices"
	refuses $'2 1\n2\n1\n1' "4: more than the header's 2 vertices"
	refuses $'2 1 2\n2\n1' "1: the header's format"
	refuses $'2 1 010 2\n1 1 2\n1 1 1' "1: 2 weights per vertex"
	refuses $'99999999999 1' "1: a graph may have"
}

@test "a partition of another graph is refused" {
	grid 2 >grid.graph
	run -1 schedplan rebalance --from - --balance 1 grid.graph -k 2 <<<$'0\n1\n1'
	[[ $output == *"ends after 3 of the graph's 4 vertices" ]]
	run -1 schedplan rebalance --from - --balance 1 grid.graph -k 2 <<<$'4\n1 0'
	[[ $output == *"stdin:2: a line holds one part"* ]]
}

@test "replay adds up steps and migrations" {
	printf '4 0\n\n\n\n\n' >graph
	printf '0\n0\n1\n1\n' >static.part
	printf 't,block,load\n10,1,4\n10,2,4\n0,1,1\n0,3,1\n' >loads.csv
	run -0 --separate-stderr schedplan replay --from static.part loads.csv graph -k 2
	[ "${lines[1]}" = $'2\t90\t54\t40.00\t1\t4\t50' ]
	[ "$(schedplan replay --lag --from static.part loads.csv graph -k 2 | column adaptive)" = 90 ]
	run -1 schedplan replay - graph -k 2 <<<$'t,block,load\n0,0,1'
	[[ $output == *"stdin:2: block 0: the graph's are numbered from 1 to 4" ]]
}

@test "following a moving crowd pays on any number of workers" {
	needs METIS
	grid 48 >grid.graph
	awk -v side=48 -v periods=6 -f "$TOP/examples/plan/crowd.awk" >loads.tsv
	schedplan replay loads.tsv grid.graph -k 16,100 --svg replay.svg | column gain_percent >gains
	[ "$(awk '$1 > 20' gains | wc -l)" = 2 ]
	grep -q adaptive replay.svg
}
