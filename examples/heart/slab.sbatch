#!/bin/sh
#SBATCH --ntasks=64 --time=1:00:00 --signal=USR1@120
# One beat of the published slab at 0.05 mm. If time runs out, submit it again: it carries on from the checkpoint.
srun --mpi=pmi2 monodomain --config examples/heart/slab-bf.conf --dx 0.05 --duration 500 \
	--frames 25 -o slab.pvd --activation activation.vti --checkpoint slab.checkpoint
