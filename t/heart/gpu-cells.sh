# shellcheck shell=sh
# Sourced by t/gpu-check.

# cells COUNT COLUMN: a population that differs in one factor.
cells() {
	awk -v count="$1" -v name="$2" 'BEGIN { print name; for (i = 0; i < count; i++) print 0.5 + i / count }' >cells.tsv
}

cells 37 scale_gKr
for method in block rl grl1 grl2 grl2m; do
	same "cellrun tp06, $method" cellrun tp06 --cells cells.tsv --method $method --dt 0.02 --bcl 400 --biomarkers
done
same "cellrun grandi" cellrun grandi --cells cells.tsv --dt 0.02 --bcl 400 --biomarkers
same "cellrun grandi, double, no tables" cellrun grandi --precision double --no-tables --bcl 50 --record ICaL
same "cellrun bueno, restitution" cellrun bueno --restitution --beats 1 --dt 0.05 --bcl 500
if command -v nvcc >/dev/null; then
	same "cellrun, a model from a file" cellrun "$TOP/examples/heart/squid.mmt"
fi

cells 131072 scale_gKr
timed "cellrun tp06, 131072 cells" cellrun tp06 --cells cells.tsv --biomarkers
timed "cellrun grandi, 131072 cells" cellrun grandi --cells cells.tsv --biomarkers
