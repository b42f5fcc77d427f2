# Draw each line of "langford --list" as arcs, in SVG.
{ line[NR] = $0; width = NF }
END {
	step = 26; height = step * (width / 4 + 2)
	printf "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' text-anchor='middle'>\n",
		step * (width + 1), height * NR
	print "<rect width='100%' height='100%' fill='white'/>"
	for (row = 1; row <= NR; row++) {
		split(line[row], number); split("", first); y = height * row - step
		for (i = 1; i <= width; i++) {
			k = number[i]
			printf "<text x='%d' y='%d' font-size='14'>%d</text>\n", step * i, y + 16, k
			if (!(k in first)) { first[k] = i; continue }
			printf "<path d='M%d %d A1 1 0 0 1 %d %d' fill='none' stroke='hsl(%d,65%%,45%%)' stroke-width='3'/>\n",
				step * first[k], y, step * i, y, 600 * k / width
		}
	}
	print "</svg>"
}
