$(call feature,GD,gd.h,gdImageGifAnimAdd,-lgd,libgd-dev,fieldplot)
$(call needs,fieldplot,GD)
PACKAGES.test += teem-apps
