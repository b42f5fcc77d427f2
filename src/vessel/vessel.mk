$(call gpu,lbflow,cuda/vessel/lattice.cu)
USES.vessel += fieldplot
