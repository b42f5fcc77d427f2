# A text STL of a tube 2 mm wide and 4 mm long, turned by "turn" degrees about z.  "caps" closes its ends;
# "flaws" drops some triangles, repeats others and winds half of them backwards.
function vertex(x, angle, radius,    y, t) {
	y = radius * cos(angle)
	t = turn * pi / 180
	return sprintf("  vertex %.6f %.6f %.6f\n", x * cos(t) - y * sin(t), x * sin(t) + y * cos(t), radius * sin(angle))
}

function facet(a, b, c,    copies) {
	count++
	for (copies = !flaws ? 1 : count % 211 == 0 ? 0 : count % 37 == 0 ? 2 : 1; copies > 0; copies--)
		printf "facet normal 0 0 0\n outer loop\n%s endloop\nendfacet\n", flaws && count % 2 ? a c b : a b c
}

BEGIN {
	pi = atan2(0, -1)
	sides = 64
	print "solid tube"
	for (side = 0; side < sides; side++) {
		from = 2 * pi * side / sides
		to = 2 * pi * ((side + 1) % sides) / sides
		for (x = 0; x < 4; x += 0.5) {
			facet(vertex(x, from, 1), vertex(x, to, 1), vertex(x + 0.5, to, 1))
			facet(vertex(x, from, 1), vertex(x + 0.5, to, 1), vertex(x + 0.5, from, 1))
		}
		for (x = 0; caps && x <= 4; x += 4)
			facet(vertex(x, 0, 0), vertex(x, from, 1), vertex(x, to, 1))
	}
	print "endsolid tube"
}
