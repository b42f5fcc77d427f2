# The loads of grid.awk's blocks while a crowd crosses the grid:  awk -v side=40 -v periods=24 -f crowd.awk
BEGIN {
	print "t\tblock\tload"
	for (period = 0; period < periods; period++) {
		centre = side * (0.15 + 0.7 * period / periods)
		for (y = 0; y < side; y++)
			for (x = 0; x < side; x++) {
				crowd = exp(-((x - centre) ^ 2 + (y - side * 0.4) ^ 2) / (side / 6) ^ 2)
				print 900 * period "\t" y * side + x + 1 "\t" int(20 + 60 * crowd)
			}
	}
}
