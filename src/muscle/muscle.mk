CHOLMOD_FLAGS ?= $(addprefix -isystem ,$(firstword $(wildcard $(CONDA_PREFIX)/include/suitesparse /usr/include/suitesparse)))
$(call feature,CHOLMOD,cholmod.h,cholmod_start,-lcholmod,libsuitesparse-dev libopenblas-dev,musclefe,$(CHOLMOD_FLAGS))
$(call needs,musclefe,CHOLMOD)
$(call gpu,huxley-gpu,cuda/muscle/huxley.cu)
$(call gpu,musclefe,cuda/muscle/huxley.cu)

# Loops over axes and over the segments of the rates must be unrolled, so that what they work on stays in registers.
$(B)/src/muscle/fem/element_isa%o $(B)/src/muscle/bridge/huxley_isa%o: KERNEL_FLAGS += $(if $(CLANG),,-fpeel-loops)
USES.muscle += schedplan gaopt
PACKAGES.demo += gnuplot-nox
