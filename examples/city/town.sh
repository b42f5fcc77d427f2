#!/bin/sh
# town.sh [SIDE]: a made-up town as OpenStreetMap XML: SIDE x SIDE crossings, cut by a river with few bridges.
awk -v side="${1:-24}" '
	function uniform() { state = state * 48271 % 2147483647; return state / 2147483647 }
	function node(i, j) { return 1 + i * side + j }
	function street(from, to, is_main) {
		printf "<way id=\"%d\"><nd ref=\"%d\"/><nd ref=\"%d\"/>", ++ways, from, to
		printf "<tag k=\"highway\" v=\"%s\"/><tag k=\"maxspeed\" v=\"%d\"/></way>\n", is_main ? "secondary" : "residential", is_main ? 50 : 30
	}
	# Blocks grow from the centre outward.
	function stretched(k) { k = 2 * k / (side - 1) - 1; return side * (1 + 0.55 * k + 0.45 * k * k * k) / 2 }
	BEGIN {
		state = 20260101
		print "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<osm version=\"0.6\">"
		for (i = 0; i < side; i++)
			for (j = 0; j < side; j++)
				printf "<node id=\"%d\" lat=\"%.7f\" lon=\"%.7f\"/>\n", node(i, j),
					50 + 0.0013 * (stretched(i) + 0.2 * uniform()), 14 + 0.002 * (stretched(j) + 0.2 * uniform() + 0.6 * sin(i / 4))
		for (i = 0; i < side; i++)
			for (j = 0; j < side; j++) {
				if (j + 1 < side && (i % 8 == 4 || (j != int(side / 2) && uniform() < 0.8)))
					street(node(i, j), node(i, j + 1), i % 8 == 4)
				if (i + 1 < side && (j % 6 == 3 || uniform() < 0.8))
					street(node(i, j), node(i + 1, j), j % 6 == 3)
			}
		print "</osm>"
	}'
