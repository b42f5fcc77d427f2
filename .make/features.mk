# Optional libraries. Each is found by compiling and linking, and NAME=0 or NAME=1 overrides that.

# $(call feature,NAME,header,function,linker flags,Debian packages,what is lost without it[,compiler flags])
# sets HAVE_NAME to 0 or 1, here and in "have/name.h".
feature = $(eval $(feature_text))
define feature_text
HAVE_$1 := $(shell CC='$(CC) $(CPPFLAGS) $(LDFLAGS) $7' sh .make/probe.sh $(B)/have $1 '$($1)' $2 $3 '$4')
PACKAGES.all += $(if $(filter 0,$($1)),,$5)
ifeq ($$(HAVE_$1),1)
FEATURE_LIBS += $4
FEATURE_FLAGS += $7
else
LEFT_OUT += '$(strip $6): $(if $(filter 0,$($1)),$1=0 was given,needs $(or $5,$2))'
endif
endef

# $(call needs,TOOL,NAME): nothing useful is left of the tool without that feature.
needs = $(if $(filter 0,$(HAVE_$2)),$(eval DROPPED += $1))

# $(call gpu,TOOL,FILE.cu ...): the tool's CUDA files, for nvcc and for the CPU shim.
gpu = $(eval GPU_TOOLS += $1)$(eval GPU_SOURCES.$1 += $2)

# Open MPI takes over the plain names on Debian as soon as any package pulls it in.
MPICC ?= $(if $(shell command -v mpicc.mpich),mpicc.mpich,mpicc)
MPIEXEC ?= $(subst mpicc,mpiexec,$(MPICC))
MPI_SHOW := $(shell $(MPICC) -show 2>/dev/null)
MPI_LIBS := $(filter -L% -l%,$(MPI_SHOW))
MPI_LIBS += $(foreach dir,$(filter-out -L/usr/lib%,$(filter -L%,$(MPI_SHOW))),-Xlinker -rpath=$(dir:-L%=%))
MPI_FLAGS := $(patsubst -I%,-isystem %,$(filter -I%,$(MPI_SHOW)))
$(call feature,MPI,mpi.h,MPI_Init,$(MPI_LIBS),mpich libmpich-dev,running under mpiexec,$(MPI_FLAGS))

NVCC ?= nvcc
CUDA_HOME ?= $(abspath $(dir $(realpath $(shell command -v $(NVCC))))..)
CUDA_ARCHS ?= -gencode arch=compute_80,code=sm_80 -gencode arch=compute_90,code=sm_90 \
	-gencode arch=compute_75,code=compute_75
CUDA_LIBS := -L$(CUDA_HOME)/lib64 -L$(CUDA_HOME)/lib -lcudart_static -ldl -lrt -lpthread
$(call feature,CUDA,cuda_runtime_api.h,cudaGetDeviceCount,$(CUDA_LIBS),,--device gpu,-isystem $(CUDA_HOME)/include)
