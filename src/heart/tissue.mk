SOURCES.monodomain += $(CELL_SOURCES)
$(call gpu,monodomain,$(CELL_GPU_SOURCES) cuda/heart/tissue_single.cu cuda/heart/tissue_double.cu)
USES.heart += fieldplot
