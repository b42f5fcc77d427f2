# The flags for generated kernels, both here and when a user's model is compiled at run time.
CELL_CC_FLAGS := -std=gnu11 -O1 -ffp-contract=off -fno-math-errno -fno-trapping-math
CELL_NVCC_FLAGS := -std=c++17 -O2 -fmad=false -ftz=true $(CUDA_ARCHS)
$(B)/src/heart/codegen/compile.o: FILE_FLAGS += -DCELL_CC_FLAGS='"$(CELL_CC_FLAGS)"' -DCELL_NVCC_FLAGS='"$(CELL_NVCC_FLAGS)"'
$(B)/src/heart/codegen/compile.o: src/heart/heart.mk
CELL_EMBEDDED := lib/math/kernel.h lib/math/lanes.h lib/par/launch.cuh src/heart/cell/module.h \
	cuda/heart/cell_launch.cuh $(wildcard src/heart/kernel/*.h)

# Cached modules are keyed by this, so that a changed compiler never meets an old module.
CELLGEN_FILES := $(sort $(wildcard $(patsubst %,src/heart/%/*.[ch],model algebra analysis codegen kernel) lib/math/expr*))
CELLGEN_FILES += $(CELL_EMBEDDED) src/heart/heart.mk
$(B)/src/heart/cell/cache.o: FILE_FLAGS += -DCELLGEN_CHECKSUM='"$(shell cat $(CELLGEN_FILES) | cksum)"'
$(B)/src/heart/cell/cache.o: $(CELLGEN_FILES)
$(B)/src/heart/model/embedded.o: $(CELL_EMBEDDED) $(wildcard src/heart/models/*.mmt)

# The built-in models, as cell/builtin.c lists them: one kernel for each method and precision.
CELL_GEN := $(B)/gen/heart
CELL_MODELS := bueno tp06 grandi
CELL_HEADERS := $(foreach method,block fe rl grl1 grl2 grl2m,$(CELL_MODELS:%=%_$(method)))
CELL_KERNELS := $(CELL_HEADERS:%=%_mixed) $(CELL_HEADERS:%=%_double)
CELL_SOURCES := $(CELL_MODELS:%=$(CELL_GEN)/%_model.c) $(CELL_KERNELS:%=$(CELL_GEN)/%_isa.c)
CELL_GPU_SOURCES := $(CELL_KERNELS:%=$(CELL_GEN)/%.cu)

# A header keeps its time while its text is the same, or every new cellgen would recompile them all.
$(CELL_HEADERS:%=$(CELL_GEN)/%.made): $(CELL_GEN)/%.made: $(BIN)/cellgen
	@mkdir -p $(@D)
	$(Q)$< $(word 1,$(subst _, ,$*)) --method $(word 2,$(subst _, ,$*)) >$@
	$(Q)cmp -s $@ $(@:.made=.h) || cp $@ $(@:.made=.h)
$(CELL_HEADERS:%=$(CELL_GEN)/%.h): %.h: %.made ;

# $(call cell_stub,DEFINITION): a source file that is one header under that definition.
cell_stub = @printf '\#%s\n' 'include "par/isa.h"' $(if $(findstring _mixed,$@),'define KERNEL_FLOAT') 'define $1' \
	'include "$(<F)"' >$@
$(CELL_GEN)/%_model.c: $(CELL_GEN)/%_block.h
	$(call cell_stub,CELL_MODEL $*_model)
define cell_stub_rules
$(CELL_GEN)/%_$1_isa.c: $(CELL_GEN)/%.h
	$$(call cell_stub,CELL_EXPORT ISA_NAME($$*_$1))
$(CELL_GEN)/%_$1.cu: $(CELL_GEN)/%.h
	$$(call cell_stub,CELL_EXPORT $$*_$1_gpu)
endef
$(foreach precision,mixed double,$(eval $(call cell_stub_rules,$(precision))))
$(B)/$(CELL_GEN)/%.o: private override CFLAGS += $(CELL_CC_FLAGS) -g0
$(B)/$(CELL_GEN)/%.o: private KERNEL_FLAGS :=
# Sanitizers make a kernel ten times as slow to compile, and its loops and lookups are the same in all: check three.
$(foreach header,$(filter-out bueno_block tp06_block tp06_grl2,$(CELL_HEADERS)),$(eval \
	$(B)/$(CELL_GEN)/$(header)_%.o: private override CHECK_FLAGS := $(filter -Werror,$(CHECK_FLAGS))))
$(B)/$(CELL_GEN)/%.cuda.o: private FILE_FLAGS += -ftz=true

SOURCES.cellrun += $(CELL_SOURCES)
$(call gpu,cellrun,$(CELL_GPU_SOURCES) cuda/heart/beats.cu)
.SECONDEXPANSION:
$(B)/t/bench/heart/cell_rate $(B)/t/validate/heart/cell_rhs: $$(call objects,$(CELL_SOURCES))
USES.heart += stealrun
PACKAGES.demo += gnuplot-nox
