#!/bin/sh
# A sweep that is too long for one job: each job stops in time, and queues the next.
#
#     sbatch examples/farm/sweep.sbatch
#
#SBATCH --nodes=1 --ntasks-per-node=2 --time=10
#SBATCH --signal=USR1@60

srun --mpi=pmi2 stealrun --deadline "${DEADLINE:-9m}" --joblog sweep.log --resume -o parts.tsv \
	--sweep t=0:1023:1 "langford ${N:-20} --task {t}/10"
status=$?
case $status in
0) langford --merge parts.tsv ;;
102) sbatch "$0" ;;
*) exit $status ;;
esac
