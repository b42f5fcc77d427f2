$(call feature,ZMQ,zmq.h,zmq_curve_public,-lzmq,libzmq3-dev,workbind and ringrun)
$(call needs,workbind,ZMQ)
$(call needs,ringrun,ZMQ)
USES.farm += gaopt
PACKAGES.test += slurmctld slurmd slurm-client munge iproute2
