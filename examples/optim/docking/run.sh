#!/bin/sh
# run.sh [METHOD POCKET.xyz LIGAND.xyz [GAOPT_OPTION...]]: dock a rigid ligand within 2 angstroms of where its file
# puts it, at any rotation, by a semi-empirical quantum score.  The best complex is left in docking.tsv.runs/best.
#
# METHOD is gfn2 (Debian's xtb), pm7 (Debian's mopac), or xtb's force field gfnff, which is twenty times as fast.
# Take a structure from the Protein Data Bank (rcsb.org; 1XOQ is the enzyme PDE4D with roflumilast), add hydrogens
# (obabel -h), keep the side chains around the site, cap each cut bond with a hydrogen, and make both parts neutral.
# The sample is a made-up site of four water molecules, and methanol.  The same command resumes; for another
# system, use another folder.
set -eu
here=$(dirname "$0")
[ $# -gt 0 ] || set -- gfn2 "$here/sample-pocket.xyz" "$here/sample-ligand.xyz" --budget 100
method=$1 pocket=$2 ligand=$3
shift 3

if ! { [ -f site/parts ] && [ "$(cut -d ' ' -f 1 site/parts)" = "$method" ] &&
	cmp -s "$pocket" site/pocket.xyz && cmp -s "$ligand" site/ligand.xyz; }; then
	"$here/prepare.sh" "$method" "$pocket" "$ligand" site
fi
exec gaopt --var tx=-2:2 --var ty=-2:2 --var tz=-2:2 --var wx=-3.1416:3.1416 --var wy=-3.1416:3.1416 \
	--var wz=-3.1416:3.1416 --method race --filter-worker 'site/pose clash site/pocket.xyz site/ligand.xyz' \
	--copy site --budget 1000 --timeout 600 --log docking.tsv "$@" -- ./score.sh
