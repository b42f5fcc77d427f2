#!/bin/sh
#SBATCH --nodes=4 --ntasks-per-node=1 --exclusive --time=12:00:00 --requeue
# One rank on each node runs an evaluation on each of its cores.  The run stops shortly before the job's time is up;
# submit the same script again and it carries on from its log.  With the folder "model", each evaluation gets a copy
# of it, and "model.in" written from "model.in.tpl"; all must be on a file system that the nodes share.
mpiexec gaopt --vars bounds.csv --budget 20000 --time 11h50m --timeout 1h --retries 2 \
	--copy model --template model.in.tpl --log run.tsv -o best.tsv -- ./simulate model.in
