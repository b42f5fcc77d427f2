#!/bin/sh
# A tour of cellrun and cellgen.
set -eu
here=$(dirname "$0")

echo 'Three beats of the Grandi model; CVODES gives the first an APD90 of 284.98 ms:'
cellrun grandi --beats 3 --biomarkers

echo 'The states that cellgen found to be stiff:'
cellgen grandi --explain | awk '$2 == "implicit" { printf "%s ", $1 } END { print "" }'

echo 'A model from a file, compiled on first use:'
cellrun "$here/squid.mmt" --biomarkers

echo 'A population of 64 ten Tusscher cells, and restitution curves: cells.svg'
awk 'BEGIN { print "scale_gKr\tscale_gCaL"; for (i = 0; i < 64; i++) print 0.25 + i % 8 / 4 "\t" 0.6 + int(i / 8) / 10 }' |
	cellrun tp06 --cells - --bcl 450 --sample 1 -o population.tsv
for model in bueno tp06 grandi; do
	cellrun $model --restitution -o "$model-restitution.tsv"
done
gnuplot <<'PLOT'
set terminal svg size 960,400 background "white"
set output "cells.svg"
set multiplot layout 1,2
set title "64 cells that differ in gKr and gCaL"
set xlabel "time (ms)"
set ylabel "V (mV)"
plot [0:450] "population.tsv" using "t":(column("t") < 460 ? column("V") : NaN) with lines linecolor rgb "#a01f5fa8" notitle
set title "S1-S2 restitution"
set xlabel "diastolic interval (ms)"
set ylabel "APD90 (ms)"
set key bottom right
plot for [model in "bueno tp06 grandi"] model."-restitution.tsv" using "di":"apd90" with lines linewidth 2 title model
PLOT

echo 'A dose-response study, farmed out with stealrun: drug-block.svg'
"$here/drug-block.sh"
