#!/bin/sh
#SBATCH --job-name=musclefe
#SBATCH --nodes=1
#SBATCH --ntasks=8
#SBATCH --gpus=1
#SBATCH --time=1:00:00
#SBATCH --signal=USR1@120
# sbatch musclefe.sbatch MESH CONFIG: the first rank takes the GPU, the others their CPUs, each by its measured speed.
# If time runs out, submit the same again to carry on.
srun --mpi=pmi2 musclefe "$1" --config "$2" --device auto --checkpoint muscle.checkpoint --vtk muscle.pvd -o muscle.tsv
