#!/bin/sh
# redock.sh DATA SEED METHOD [GAOPT_OPTION...]: hide the crystal pose, by shifting the ligand (and so the box) up to
# 1 A along each axis and turning it at random; dock it; print its distance from the crystal pose, in A.
set -eu
example=$(dirname "$0")/../../../examples/optim/docking
data=$1/optim/docking seed=$2 method=$3
shift 3
export OMP_NUM_THREADS=1

${CC:-cc} -O2 -o pose "$example/pose.c" -lm
awk -v state="$seed" '
	function uniform() { return (state = state * 48271 % 2147483647) / 2147483647 }
	function normal() { return sqrt(-2 * log(uniform())) * cos(6.283185307 * uniform()) }
	BEGIN {
		for (i = 0; i < 10; i++) uniform()
		for (i = 0; i < 3; i++) { printf "%f ", 2 * uniform() - 1; axis[i] = normal(); squares += axis[i] ^ 2 }
		angle = 2 * atan2(sqrt(squares), normal())
		print angle * axis[0] / sqrt(squares), angle * axis[1] / sqrt(squares), angle * axis[2] / sqrt(squares)
	}' | ./pose ligand - "$data/ligand.xyz" >hidden.xyz
"$example/run.sh" "$method" "$data/pocket.xyz" hidden.xyz --seed "$seed" -j 1 -o best.tsv "$@"
sed 1d best.tsv | cut -f 3-8 | ./pose rmsd "$data/ligand.xyz" hidden.xyz
