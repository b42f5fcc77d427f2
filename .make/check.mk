# The goals that run things: demo, test, sanitize, lint, validate and bench.
.PHONY: demo test sanitize lint lint-build validate bench

RUN_ENV = PATH='$(abspath $(BIN))':"$$PATH" BUILD='$(abspath $(B))' TOOLS='$(TOOLS)' MPIEXEC='$(MPIEXEC)' MAKEFLAGS=
UNITS := $(call programs_in,t/unit)
chosen = $(sort $(wildcard $(foreach family,$(or $(ONLY),*),$(subst %,$(family),$1))))

demo: all
	@$(RUN_ENV) sh .make/demo.sh $(call chosen,examples/%/demo*.sh)

test: all $(UNITS) $(SHIM_TOOLS)
	@$(RUN_ENV) sh t/run.sh t/manners.bats $(filter-out t/validate/%,$(call chosen,t/%/*.bats))

sanitize:
	@SANITIZED=1 ASAN_OPTIONS=detect_leaks=0:exitcode=99:allocator_may_return_null=1 UBSAN_OPTIONS=exitcode=99 \
		$(MAKE) B=$(B)/sanitize BIN=$(B)/sanitize/bin CUDA=0 CFLAGS='-O1 -g1' KERNEL_FLAGS= \
		CHECK_FLAGS='-fsanitize=address,undefined -fno-sanitize-recover=all' test

validate: all $(call programs_in,t/validate)
	@test -d '$(DATA)' || { echo 'make validate: give the folder of right values as DATA=DIR' >&2; exit 2; }
	@$(RUN_ENV) DATA='$(abspath $(DATA))' sh t/run.sh $(call chosen,t/validate/%*.bats)

bench: all $(call programs_in,t/bench)
	@$(RUN_ENV) bash t/bench/run.sh $(filter-out t/bench/run.sh,$(call chosen,t/bench/%*.sh))

LINTED = $(if $(ONLY),$(wildcard lib $(foreach dir,src cuda examples t t/unit t/bench t/validate,$(ONLY:%=$(dir)/%)) \
	$(ONLY:%=t/bench/%*.sh) $(ONLY:%=t/validate/%*.bats)),lib src $(wildcard cuda) t examples .make .ci)
LINTED_C = $(shell find $(LINTED) -name '*.[ch]' -o -name '*.cu' -o -name '*.cuh')
LINTED_SH = $(shell find $(LINTED) -type f \( -name '*.sh' -o -name '*.ba[st][hs]' -o -name '*.sbatch' \
	-o -name gpu-check -o -name run \))

lint:
	$(Q)clang-format --dry-run -Werror $(LINTED_C)
	$(Q)shellcheck -x $(or $(LINTED_SH),t/run.sh)
	$(Q)find $(LINTED) -name '*.py' -exec pyflakes3 {} +
	@$(MAKE) B=$(B)/lint BIN=$(B)/lint/bin CUDA=0 CFLAGS=-O2 CHECK_FLAGS=-Werror TIDY='clang-tidy --quiet' lint-build

lint-build: $(PAGES) $(SHIM_TOOLS) $(call objects,$(filter-out %_mpi.c,$(filter %.c,$(LINTED_C))))
	mandoc -Tlint -Wwarning $(PAGES)

.PHONY: format
format:
	$(Q)clang-format -i $(LINTED_C)
