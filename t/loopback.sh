# shellcheck shell=sh
# Keep MPI on this host, and hwloc away from X displays and OpenCL drivers.
export HWLOC_PLUGINS_PATH=/dev/null HWLOC_COMPONENTS=-pci,-linuxio,-opencl,-gl,-cuda
export UCX_TLS=self,sm HYDRA_IFACE=lo HYDRA_LAUNCHER=fork
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
export OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo
# More threads than cores must not spin.
export OMP_WAIT_POLICY="${OMP_WAIT_POLICY:-passive}"
