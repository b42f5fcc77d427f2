$(call gpu,lbflow,cuda/vessel/lattice.cu)
$(call gpu,restenosis,cuda/vessel/lattice.cu cuda/vessel/relax.cu)
USES.vessel += fieldplot
