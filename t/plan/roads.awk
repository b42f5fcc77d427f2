# A MATSim network's junctions as a METIS graph:  awk -v hot=4 -v centre=1 -f roads.awk network.xml
# The tenth of them that are fewest roads away from junction `centre` weigh `hot`.
function attribute(name) {
	match($0, " " name "=\"[^\"]*")
	return substr($0, RSTART + length(name) + 3, RLENGTH - length(name) - 3)
}
/<node / { number[attribute("id")] = ++junctions }
/<link / {
	a = number[attribute("from")]
	b = number[attribute("to")]
	if (a == b || (a, b) in joined) next
	joined[a, b] = joined[b, a] = ++roads
	neighbours[a] = neighbours[a] " " b
	neighbours[b] = neighbours[b] " " a
}
END {
	weight[queue[found = 1] = centre] = hot
	for (at = 1; at <= found && found < junctions / 10; at++)
		for (i = split(neighbours[queue[at]], next_to); i > 0; i--)
			if (!(next_to[i] in weight)) weight[queue[++found] = next_to[i]] = hot
	print junctions, roads, "010"
	for (v = 1; v <= junctions; v++) print (v in weight ? weight[v] : 1) neighbours[v]
}
