# The first 1.1 m of Schaefer and Turek's channel 3D-1Z with its cylinder, as a text STL in metres.
function quad(a, b, c, d) {
	printf "facet\nouter loop\n%s%s%sendloop\nendfacet\nfacet\nouter loop\n%s%s%sendloop\nendfacet\n", a, b, c, a, c, d
}

function vertex(x, y, z) {
	return sprintf("vertex %.7f %.7f %.7f\n", x, y, z)
}

# The sides and lids of a prism along z, over the polygon in px and py.
function prism(count, cx, cy,    i, j, z) {
	for (i = 0; i < count; i++) {
		j = (i + 1) % count
		quad(vertex(px[i], py[i], 0), vertex(px[j], py[j], 0), vertex(px[j], py[j], 0.41), vertex(px[i], py[i], 0.41))
		for (z = 0; z < 0.5; z += 0.41)
			quad(vertex(cx, cy, z), vertex(px[i], py[i], z), vertex(px[j], py[j], z), vertex(cx, cy, z))
	}
}

BEGIN {
	print "solid"
	for (i = 0; i < 4; i++) {
		px[i] = i == 1 || i == 2 ? 1.15 : -0.05
		py[i] = i < 2 ? 0 : 0.41
	}
	prism(4, 0.1, 0.1)
	for (i = 0; i < 128; i++) {
		px[i] = 0.5 + 0.05 * cos(i * atan2(0, -1) / 64)
		py[i] = 0.2 + 0.05 * sin(i * atan2(0, -1) / 64)
	}
	prism(128, 0.5, 0.2)
	print "endsolid"
}
