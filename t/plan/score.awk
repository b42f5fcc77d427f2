# Measures a partition without schedplan:  awk -f score.awk [OLD.part] NEW.part GRAPH
# Prints the heaviest part over the mean, the cut, and the percentage of the weight moved.  Edges must be unweighted.
FNR == 1 { file++ }
file < ARGC - 2 { old[FNR] = $1; next }
file == ARGC - 2 { part[FNR] = $1; if ($1 >= parts) parts = $1 + 1; next }
FNR == 1 { weighted = $3 == 10; next }
{
	v = FNR - 1
	weight = weighted ? $1 : 1
	total += weight
	load[part[v]] += weight
	if (v in old && old[v] != part[v]) moved += weight
	for (i = 1 + weighted; i <= NF; i++) cut += part[$i] != part[v]
}
END {
	for (p in load) if (load[p] > heaviest) heaviest = load[p]
	printf "%.6f %d %.3f\n", heaviest * parts / total, cut / 2, 100 * moved / total
}
