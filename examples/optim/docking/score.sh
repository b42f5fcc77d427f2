#!/bin/sh
# score.sh TX TY TZ WX WY WZ: the evaluator, in a folder made by prepare.sh.
set -eu
read -r method pocket ligand <parts
./pose complex pocket.xyz ligand.xyz "$@" >complex.xyz
complex=$(./energy.sh "$method" complex.xyz)
awk -v complex="$complex" -v pocket="$pocket" -v ligand="$ligand" 'BEGIN { printf "%.4f\n", complex - pocket - ligand }'
