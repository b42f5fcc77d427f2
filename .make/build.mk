# Objects, archives, tools and manual pages. All code reaches a tool through archives and --as-needed,
# so a tool carries and loads only what it calls.

WARNINGS := -Wall -Wextra -Wshadow -Wundef -Wvla -Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings -Wformat=2
CLANG := $(findstring clang,$(shell $(CC) --version 2>/dev/null))
family_of = $(word 2,$(subst /, ,$(patsubst t/%,%,$(1:$(B)/gen/%=gen/%))))
INCLUDES = -Ilib -I$(B) $(foreach dir,src $(B)/gen,-I$(dir)/$(call family_of,$<)) $(if $(filter t/%,$<),-It/unit)
# The compiler never fuses a*b+c by itself: that is what keeps results the same on every CPU and GPU.
C_OPTIONS = -std=gnu11 -D_GNU_SOURCE -DSCALEUTILS_VERSION='"$(VERSION)"' -fopenmp -ffp-contract=off -fno-math-errno \
	-fno-trapping-math $(WARNINGS) $(INCLUDES) $(FEATURE_FLAGS) $(CPPFLAGS) $(FILE_FLAGS)
CU_OPTIONS = -std=c++17 -DSCALEUTILS_VERSION='"$(VERSION)"' $(INCLUDES) $(CPPFLAGS) $(FILE_FLAGS)
LIBS = -Wl,--as-needed $(FEATURE_LIBS) -lz -lm $(LDLIBS)

ISAS := v1 $(if $(findstring x86_64,$(shell $(CC) -dumpmachine)),v3 v4)
ISA_FLAGS.v3 := -march=x86-64-v3
ISA_FLAGS.v4 := -march=x86-64-v4 -mprefer-vector-width=512
# Scheduling before register allocation interleaves the independent polynomials of a kernel.
KERNEL_FLAGS = $(if $(CLANG),,-fschedule-insns -fsched-pressure)

say = @mkdir -p $(@D); printf '%-5s %s\n' $1 $(@:$(B)/%=%)
Q := $(if $(V),,@)
sources_in = $(filter-out $(if $(filter 1,$(HAVE_MPI)),%_solo.c,%_mpi.c),$(sort $(shell find $1 -name '*.c' $2)))
objects = $(patsubst %.c,$(B)/%.o,$(filter-out %_isa.c,$1)) \
	$(foreach isa,$(ISAS),$(patsubst %.c,$(B)/%.$(isa).o,$(filter %_isa.c,$1)))
gpu_objects = $(patsubst %.cu,$(B)/%.$2.o,$(if $(GPU_SOURCES.$1),lib/par/device.cu $(GPU_SOURCES.$1)))
tools_of = $(filter-out $(DROPPED),$(basename $(notdir $(wildcard $(1:%=src/%/*.c)))))
programs_in = $(patsubst %.c,$(B)/%,$(wildcard $(foreach family,$(or $(ONLY),*),$1/$(family)/*.c)))

TOOLS := $(call tools_of,$(FAMILIES))
USED_TOOLS := $(filter $(foreach family,$(FAMILIES),$(USES.$(family))),$(call tools_of,$(ALL_FAMILIES)))
SHIM_TOOLS := $(addprefix $(B)/shim/,$(filter $(GPU_TOOLS),$(TOOLS)))
PAGES := $(TOOLS:%=$(B)/man/%.1) $(addprefix $(B)/,$(wildcard man/*.5 man/*.7))

.PHONY: all clean
all: $(addprefix $(BIN)/,$(TOOLS) $(USED_TOOLS)) $(PAGES)
	@echo 'Built in $(BIN)/: $(TOOLS)'
	@$(if $(LEFT_OUT),printf 'Left out: %s\n' $(LEFT_OUT),echo 'No feature was left out.')

clean:
	rm -rf $(B) $(wildcard $(BIN)/*) examples/output

# $(call remember,FILE,TEXT): a file that changes only when the text does, for targets to depend on.
remember = $(shell mkdir -p $(dir $1); echo '$2' | cmp -s - $1 || echo '$2' >$1)$1
SETTINGS := $(call remember,$(B)/settings,$(CC) $(CFLAGS) $(CPPFLAGS) $(LDFLAGS) $(VERSION) $(MPI_FLAGS) $(HAVE_MPI))

define compile
$(call say,CC)
$(if $(TIDY),$(if $(filter $(B)/%,$<),,$(Q)$(TIDY) $< -- $(C_OPTIONS) $1))
$(Q)$(CC) $(C_OPTIONS) $(CFLAGS) $1 $2 $(CHECK_FLAGS) -MMD -MP -c $< -o $@
endef
link = $(call say,LD); $(CC) -fopenmp $(CFLAGS) $(CHECK_FLAGS) $(LDFLAGS) -o $@ $(filter %.o,$^) $(filter %.a,$^) $(LIBS)

$(B)/%.o: %.c $(SETTINGS)
	$(call compile)

define isa_rule
$(B)/%.$1.o: %.c $(SETTINGS)
	$$(call compile,-DISA=$1 $(ISA_FLAGS.$1),$$(KERNEL_FLAGS))
endef
$(foreach isa,$(ISAS),$(eval $(call isa_rule,$(isa))))

$(B)/%.cuda.o: %.cu $(SETTINGS)
	$(call say,NVCC)
	$(Q)$(NVCC) -O2 -fmad=false -Xcompiler -fPIC,-fno-exceptions,-fno-threadsafe-statics $(CUDA_ARCHS) \
		$(CU_OPTIONS) -MMD -MP -c $< -o $@

$(B)/%.shim.o: %.cu $(SETTINGS)
	$(call say,SHIM)
	$(Q)$(CXX) -x c++ -O1 -g -ffp-contract=off -fno-exceptions -fno-threadsafe-statics -Wall -Wno-unknown-pragmas \
		$(if $(filter v3,$(ISAS)),-mfma) $(CU_OPTIONS) $(CHECK_FLAGS) -MMD -MP -c $< -o $@

# An archive also depends on its list of members, so that a deleted file leaves it.
define archive_rule
$(B)/$1.a: $2 $(call remember,$(B)/$1.members,$2)
	$$(call say,AR); rm -f $$@; $(AR) rcs $$@ $2
endef
$(eval $(call archive_rule,lib,$(call objects,$(call sources_in,lib))))
$(foreach family,$(ALL_FAMILIES),$(eval \
	$(call archive_rule,$(family),$(call objects,$(call sources_in,src/$(family) -mindepth 2)))))

define tool_rule
$(BIN)/$2 $(B)/shim/$2: $(B)/src/$1/$2.o $(call objects,$(SOURCES.$2)) $(B)/$1.a $(B)/lib.a
	$$(link)
$(BIN)/$2: $(if $(filter 1,$(HAVE_CUDA)),$(call gpu_objects,$2,cuda)) $(call remember,$(B)/cuda.used,$(HAVE_CUDA))
$(B)/shim/$2: $(call gpu_objects,$2,shim)
endef
$(foreach family,$(ALL_FAMILIES),$(foreach tool,$(call tools_of,$(family)),$(eval $(call tool_rule,$(family),$(tool)))))

# The C programs of tests, benchmarks and validations see their family's code.
define program_rule
$(B)/$1: $(B)/$1.o $(filter-out $(B)/lib.a,$(B)/$(call family_of,$1).a) $(B)/lib.a
	$$(link)
endef
$(foreach source,$(wildcard t/unit/*/*.c t/bench/*/*.c t/validate/*/*.c),$(eval $(call program_rule,$(source:.c=))))

$(B)/man/%.1: man/%.1 $(BIN)/%
	$(call say,MAN)
	$(Q)$(BIN)/$* --describe mdoc >$@.options
	$(Q)sed -e '/^\.\\" OPTIONS$$/{r $@.options' -e 'd;}' $< >$@

$(B)/man/%: man/%
	$(call say,MAN); cp $< $@

-include $(shell find $(B) -name '*.d' -not -path '$(B)/lint/*' -not -path '$(B)/sanitize/*')
