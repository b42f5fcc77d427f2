#!/bin/sh
# depths.sh [RESTENOSIS OPTION...]: how growth depends on the depth of deployment. Writes depths.tsv and depths.svg.
# The options replace the small preset; for the published artery, try: depths.sh --days 30
set -eu
[ $# -gt 0 ] || set -- --preset small --days 14

stealrun -q restenosis "$@" --set 'depth={}' -o 'depth-{}.tsv' ::: 0.02 0.04 0.06 0.08 0.10

awk -v OFS='\t' 'NR == 1 { print "depth_mm", $0 } FNR > 1 { print substr(FILENAME, 7, 4), $0 }' depth-0.*.tsv >depths.tsv
gnuplot <<'END'
set terminal svg size 640,420 background 'white'
set output 'depths.svg'
set xlabel 'day'
set ylabel 'neointima, % of the lumen'
set key top left title 'depth, mm'
plot for [depth in '0.02 0.04 0.06 0.08 0.10'] 'depth-'.depth.'.tsv' using 'day':'neointima_percent' \
	with lines linewidth 2 title depth
END
