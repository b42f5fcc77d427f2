#!/bin/sh
# Run any tool that has --checkpoint for as many jobs as it takes.  Shortly before each job's end Slurm sends USR1,
# the tool saves and stops, and the job goes back into the queue:
#
#     sbatch examples/farm/requeue.sbatch stealrun --checkpoint run.checkpoint -o parts.tsv \
#         --sweep t=0:1023:1 langford 23 --task {t}/10
#
#SBATCH --cpus-per-task=2 --time=30
#SBATCH --signal=B:USR1@120 --requeue --open-mode=append

"$@" &
tool=$! warned=
trap 'warned=1; kill -USR1 $tool' USR1
wait $tool
status=$?
[ -n "$warned" ] || exit $status
# The signal ended the first wait, and not the tool.
wait $tool || scontrol requeue "$SLURM_JOB_ID"
