$(call feature,PCRE,pcre2.h,pcre2_compile_8,-lpcre2-8,libpcre2-dev,regular expressions in --colsep,-DPCRE2_CODE_UNIT_WIDTH=8)
USES.farm += langford
