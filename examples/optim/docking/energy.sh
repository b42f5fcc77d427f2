#!/bin/sh
# energy.sh gfn2|pm7|gfnff FILE.xyz: the energy of a neutral closed-shell system in kcal/mol, by xtb or MOPAC.
# Both write scratch files into the current folder.
set -eu
# shellcheck disable=SC3045 # every sh in use has it, and xtb needs a large stack
ulimit -s unlimited 2>/dev/null || true

if [ "$1" = pm7 ]; then
	{ printf 'PM7 1SCF CHARGE=0 GEO-OK THREADS=1\n\n\n' && sed 1,2d "$2"; } >job.mop
	mopac job.mop >&2
	awk '/FINAL HEAT OF FORMATION/ { print $6; found = 1 } END { exit !found }' job.out
else
	case $1 in
	gfn2) xtb "$2" --gfn 2 --acc 100 --norestart ;;
	gfnff) xtb "$2" --gfnff ;;
	*) echo "energy.sh: the method is gfn2, pm7 or gfnff" >&2 && exit 2 ;;
	esac >job.out
	awk '/TOTAL ENERGY/ { printf "%.4f\n", $4 * 627.5095; found = 1 } END { exit !found }' job.out
fi
