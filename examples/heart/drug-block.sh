#!/bin/sh
# drug-block.sh [MODEL]: how a drug that blocks IKr and ICaL changes the action potential, dose by dose.
# Writes drug-block.tsv and drug-block.svg. Under Slurm, put "mpiexec" before stealrun.
set -eu

if [ "${1:-}" = --one ]; then
	# What a dose in uM leaves of a current, by the Hill equation with that IC50.
	left() { awk -v dose="$1" -v ic50="$2" 'BEGIN { print 1 / (1 + dose / ic50) }'; }
	exec cellrun "$2" --scale gKr="$(left "$3" 1)" --scale gCaL="$(left "$3" 20)" --bcl "$4" --skip 19 --biomarkers
fi

stealrun --collect --keep-order --quote --sweep bcl=500,1000 --sweep dose=0.01:41:x2 -o drug-block.tsv \
	"$0" --one "${1:-tp06}" '{dose}' '{bcl}'

gnuplot <<'PLOT'
set terminal svg size 640,400 background "white"
set output "drug-block.svg"
set title "A drug with IC50 = 1 uM for IKr and 20 uM for ICaL"
set xlabel "dose (uM)"
set ylabel "APD90 of beat 20 (ms)"
set logscale x
set key top left
plot for [bcl in "1000 500"] "drug-block.tsv" using "dose":(column("bcl") == bcl ? column("apd90") : NaN) \
	with linespoints pointtype 7 linewidth 2 title "cycle of ".bcl." ms"
PLOT
