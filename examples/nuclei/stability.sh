#!/bin/sh
# stability.sh [MEASURED]: the most stable isotope of each mass, beside experiment, as stability.svg.
# MEASURED has the columns Z, A, element and binding energy in MeV; a whole mass table will do.
set -eu
here=$(dirname "$0")

# most_stable Z A B: of the rows on stdin, by those column numbers, the lightest atom of each mass.
# A neutron outweighs a hydrogen atom by 0.782 MeV.
most_stable() {
	awk -F '\t' -v OFS='\t' -v z="$1" -v a="$2" -v b="$3" '
		$b + 0 > 0 && $b + 0.782 * $z > best[$a] { best[$a] = $b + 0.782 * $z; row[$a] = $a OFS $z OFS $b }
		END { print "A", "Z", "B"; for (A = 12; A <= 260; A++) if (A in row) print row[A] }'
}

awk 'BEGIN { print "A Z"; for (A = 12; A <= 260; A++) for (Z = int(0.36 * A); Z <= 0.52 * A; Z++) print A, Z }' |
	nuclei --isolated --model DD2TF -o isotopes.tsv
grep '^bound' isotopes.tsv | most_stable 4 3 5 >computed.tsv
grep -v '^#' "${1:-$here/measured.tsv}" | most_stable 1 2 4 >experiment.tsv
gnuplot "$here/stability.gp"
echo "Solved $(($(wc -l <isotopes.tsv) - 1)) nuclei; see stability.svg"
