#!/bin/sh
# mesh.sh cube|spindle hex|tet|quad|triangle ALONG ACROSS [JITTER]: write a mesh in Abaqus form.
#
# Both bodies lie along x, with the node sets origin and insertion at their ends. The cube is of 1 mm, with the sets
# y0 and z0 on two more faces. The spindle is 100 mm long: a belly (muscle) between two ends of 10 mm (tendon).
# JITTER moves the inner nodes by up to that share of a cell.
[ $# -ge 4 ] || { sed -n 's/^# //p' "$0" >&2 && exit 2; }
exec awk -v body="$1" -v cell="$2" -v along="$3" -v across="$4" -v jitter="${5:-0}" '
function node(i, j, k) { return 1 + j + (across + 1) * (k + (layers + 1) * i) }

function place(at, count, salt) { return (at + (at > 0 && at < count) * jitter * sin(salt)) / count }

function put_node(i, j, k,    id, x, y, z, radius, u, v) {
	id = node(i, j, k)
	x = place(i, along, 7 * id); y = place(j, across, 11 * id); z = layers ? place(k, layers, 13 * id) : 0
	if (body == "spindle") {
		x *= 100
		radius = 2.5 + (x > 10 && x < 90) * 7.5 * sin(atan2(0, -1) * (x - 10) / 80) ^ 2
		u = 2 * y - 1; v = layers ? 2 * z - 1 : 0
		y = radius * u * sqrt(1 - 0.4 * v * v); z = radius * v * sqrt(1 - 0.4 * u * u)
	}
	printf "%d, %.12g, %.12g, %.12g\n", id, x, y, z
	if (i == 0) add("NSET=origin", id)
	if (i == along) add("NSET=insertion", id)
	if (body == "cube" && j == 0) add("NSET=y0", id)
	if (body == "cube" && layers && k == 0) add("NSET=z0", id)
}

function add(set, id) { members[set] = members[set] id (++size[set] % 16 ? ", " : "\n") }

# Each word of the pattern is an element, and each digit a corner of the cell: 1 along x, 2 along y, 4 along z.
function put_cell(i, j, k,    words, count, w, c, corner, line) {
	count = split(pattern[cell], words)
	for (w = 1; w <= count; w++) {
		line = ++elements
		for (c = 1; c <= length(words[w]); c++) {
			corner = substr(words[w], c, 1)
			line = line ", " node(i + corner % 2, j + int(corner / 2) % 2, k + int(corner / 4))
		}
		print line
		add(body == "spindle" && (i + 0.5 < 0.1 * along || i + 0.5 > 0.9 * along) ? "ELSET=tendon" : "ELSET=muscle", elements)
	}
}

BEGIN {
	type["hex"] = "C3D8"; pattern["hex"] = "01324576"
	type["tet"] = "C3D4"; pattern["tet"] = "0137 0327 0267 0647 0457 0517"
	type["quad"] = "CPE4"; pattern["quad"] = "0132"
	type["triangle"] = "CPE3"; pattern["triangle"] = "013 032"
	layers = type[cell] ~ /C3D/ ? across : 0
	print "*NODE"
	for (i = 0; i <= along; i++) for (k = 0; k <= layers; k++) for (j = 0; j <= across; j++) put_node(i, j, k)
	print "*ELEMENT, TYPE=" type[cell]
	for (i = 0; i < along; i++) for (k = 0; k < layers + !layers; k++) for (j = 0; j < across; j++) put_cell(i, j, k)
	count = split("ELSET=muscle ELSET=tendon NSET=origin NSET=insertion NSET=y0 NSET=z0", sets)
	for (s = 1; s <= count; s++) {
		sub(/(, |\n)$/, "", members[sets[s]])
		if (size[sets[s]]) print "*" substr(sets[s], 1, index(sets[s], "=") - 1) ", " sets[s] "\n" members[sets[s]]
	}
}'
