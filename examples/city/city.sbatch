#!/bin/sh
#SBATCH --ntasks=4 --cpus-per-task=4 --time=01:00:00 --signal=USR1@120
# sbatch city.sbatch config.xml: 50 days of a MATSim scenario.  If time runs out, submit it again, on any number of tasks.
srun --mpi=pmi2 citysim "$1" --days 50 --checkpoint city.checkpoint \
	-o days.tsv --links links.tsv.gz --trips trips.tsv.gz --save-plans plans.xml.gz
