#!/bin/sh
# prepare.sh METHOD POCKET.xyz LIGAND.xyz FOLDER: make a folder in which "./score.sh TX TY TZ WX WY WZ" prints the
# binding score of that pose: the energy of the complex less those of its parts, in kcal/mol.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
method=$1

mkdir "$4"
cp "$2" "$4/pocket.xyz"
cp "$3" "$4/ligand.xyz"
cp "$here/energy.sh" "$here/score.sh" "$4"
cd "$4"
${CC:-cc} -O2 -o pose "$here/pose.c" -lm

in_scratch() (
	mkdir -p "scratch/$1"
	cd "scratch/$1"
	../../energy.sh "$method" "../../$1.xyz" 2>stderr || { cat stderr >&2 && exit 1; }
)
pocket=$(in_scratch pocket)
ligand=$(in_scratch ligand)
echo "$method $pocket $ligand" >parts

# The force field must take its bonds from the parts, and not guess them anew in each pose.
if [ "$method" = gfnff ]; then
	./pose complex pocket.xyz ligand.xyz 100 0 0 0 0 0 >apart.xyz
	in_scratch apart >/dev/null
	mv scratch/apart/gfnff_topo .
	rm apart.xyz
fi
rm -r scratch
