# A square grid in METIS format:  awk -v side=100 -v hot=4 -f grid.awk
# Vertices within 0.15 side of (0.3 side, 0.3 side) weigh `hot`; the others weigh 1.
BEGIN {
	print side * side, 2 * side * (side - 1) (hot ? " 010" : "")
	for (y = 0; y < side; y++) {
		for (x = 0; x < side; x++) {
			v = y * side + x + 1
			inside = (10 * x - 3 * side) ^ 2 + (10 * y - 3 * side) ^ 2 < (1.5 * side) ^ 2
			line = hot ? " " (inside ? hot : 1) : ""
			if (y > 0) line = line " " v - side
			if (x > 0) line = line " " v - 1
			if (x < side - 1) line = line " " v + 1
			if (y < side - 1) line = line " " v + side
			print substr(line, 2)
		}
	}
}
