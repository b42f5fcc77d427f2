$(call feature,READOSM,readosm.h,readosm_open,-lreadosm,libreadosm-dev,.pbf files in citynet)
USES.city += fieldplot schedplan
$(call needs,cityroute,METIS)
