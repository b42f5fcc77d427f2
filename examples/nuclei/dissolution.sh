#!/bin/sh
# dissolution.sh [RANKS]: sweep density and temperature into sweep.tsv, plot where nuclei dissolve as dissolution.svg,
# and time the sweep under a static, a planned and a stolen schedule.  Give it no more ranks than there are cores.
set -eu
here=$(dirname "$0")
ranks=${1:-2}
axes='--sweep T=0:15:0.5 --sweep nb=0.002:0.1:0.002'

# Each task is one density and temperature, for all of these cells.
awk 'BEGIN { print "A Ye"; for (A = 50; A <= 300; A += 50) for (i = 1; i <= 5; i++) print A, i / 10 }' >cells.tsv

# sweep OPTION...
sweep() {
	# shellcheck disable=SC2086
	"${MPIEXEC:-mpiexec}" -n "$ranks" stealrun -j1 -k --collect $axes "$@" nuclei --nb '{nb}' --T '{T}' cells.tsv </dev/null
}

echo 'Static: each rank keeps an equal number of tasks'
sweep --stats --steal none -o sweep.tsv

echo 'Planned: from the times of a sample'
sweep --sample 100 --joblog sample.log >/dev/null
# shellcheck disable=SC2086
schedplan group --fit sample.log $axes -k "$ranks" -o plan.tsv
sweep --stats --steal none --plan plan.tsv -o planned.tsv

echo 'Stolen: idle ranks take tasks from busy ones'
sweep --stats -o stolen.tsv

cmp sweep.tsv planned.tsv
cmp sweep.tsv stolen.tsv
gnuplot "$here/dissolution.gp"
echo "All three gave the same $(($(wc -l <sweep.tsv) - 1)) rows; see dissolution.svg"
