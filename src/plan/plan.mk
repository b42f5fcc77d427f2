$(call feature,METIS,metis.h,METIS_PartGraphKway,-lmetis,libmetis-dev,schedplan map)
PACKAGES.validate += jq
USES.plan += stealrun
