#!/bin/sh
# Optimise a curved valley, a split Pareto front, and a portfolio.
set -eu
here=$(dirname "$0")
rm -f portfolio.tsv
${CC:-cc} -O2 -o benchmark "$here/benchmark.c" -lm
variables() {
	echo name,low,high && seq -f "x%g,$2,$3" "$1"
}

echo "Rosenbrock's valley in 5 variables, down to 1e-6, starting a program for each evaluation:"
variables 5 -5 5 | gaopt --vars - --target 1e-6 --budget 2000 -j 1 --plot valley.svg -- ./benchmark rosenbrock | cut -f 1,8

echo "A front in five pieces, in 30 variables, from 500 evaluations:"
variables 30 0 1 | gaopt --vars - --objectives 2 --worker -j 1 --plot front.svg -o front.tsv -- ./benchmark zdt3

echo "Return against capital requirement, for four currencies:"
"$here/portfolio/run.sh" | awk -F '\t' 'NR == 1 { print "return\tcapital" } NR % 20 == 2 { printf "%.1f%%\t%.1f%%\n", -100 * $7, 100 * $8 }'
