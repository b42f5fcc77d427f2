#!/bin/sh
#SBATCH --ntasks=4
#SBATCH --time=1:00:00
# sbatch count.sbatch [PAIRS [DEPTH]]: count in 2^DEPTH tasks.  It stops five minutes before the job's end; submit it
# again to carry on.  Until all the tasks are done, the merge says which are missing.
set -eu
pairs=${1:-23} depth=${2:-12}
name=langford-$pairs-$depth

"${MPIEXEC:-mpiexec}" -n "${SLURM_NTASKS:-4}" stealrun --deadline 55m --joblog "$name.log" --resume -o "$name.tsv" \
	--sweep "t=0:$(((1 << depth) - 1)):1" langford "$pairs" --task "{t}/$depth" </dev/null || true
langford --merge "$name.tsv"
