$(call feature,EXPAT,expat.h,XML_Parse,-lexpat,libexpat1-dev,CellML files)
