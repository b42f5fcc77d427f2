#!/bin/sh
# The ten least ABC values among the 3.6e14 trees of 40 vertices, as a job array. A shard takes from two to ten
# minutes of one core, and one that fails can be run again alone. Afterwards:
#
#	abcmin --merge abc-40.*.tsv
#
#SBATCH --array=0-99
#SBATCH --time=30
#SBATCH --mem=1G
set -eu
n=${1:-40}
abcmin -n "$n" --top 10 "$SLURM_ARRAY_TASK_ID/${2:-100}" -o "abc-$n.$SLURM_ARRAY_TASK_ID.tsv"
