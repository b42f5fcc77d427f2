#!/bin/sh
# slurm.sh COMMAND...: run it beside a real one-node Slurm with CPUS pretended CPUs (16), and then stop that.
# All of it lives in a scratch folder and on loopback: in a network namespace, if we may make one.
# The status is the command's, or 77 if Slurm cannot be had here.
set -eu
PATH=$PATH:/usr/sbin:/sbin

unavailable() {
	echo "$1" >&2
	exit 77
}

for program in munged slurmctld slurmd sbatch ip; do
	command -v $program >/dev/null || unavailable "$program is not installed"
done
if [ -z "${IN_OWN_NETWORK-}" ] && unshare --net --uts true 2>/dev/null; then
	# With 127.0.0.1 as the only address, Slurm's getaddrinfo() fails.
	IN_OWN_NETWORK=1 exec unshare --net --uts sh -ec \
		'hostname localhost; ip link set lo up; ip address add 127.0.0.2/8 dev lo; exec "$@"' sh "$0" "$@"
fi
# The daemons listen on the address of the host's name.
getent ahostsv4 "$(hostname)" | awk '!/^127\./ { exit 1 } END { if (!NR) exit 1 }' ||
	unavailable "this host's name is not a loopback address, and we may not make a network namespace"

# Short, for the sockets in it.
home=$(mktemp -d /tmp/slurm.XXXXXX)
chmod 755 "$home"
mkdir "$home/state" "$home/spool"
port=$((20000 + $$ % 5000 * 2))
for name in $(env | sed -n 's/^\(S\(LURM\|BATCH\|QUEUE\)_[A-Z_]*\)=.*/\1/p'); do
	unset "$name"
done
export SLURM_CONF="$home/slurm.conf"
cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=$port
SlurmdPort=$((port + 1))
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$home/munge.sock
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
StateSaveLocation=$home/state
SlurmdSpoolDir=$home/spool
SlurmctldPidFile=$home/slurmctld.pid
SlurmdPidFile=$home/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1
ReturnToService=2
KillWait=2
NodeName=n1 NodeHostname=localhost NodeAddr=127.0.0.1 CPUs=${CPUS:-16} RealMemory=100000
PartitionName=main Nodes=n1 Default=YES MaxTime=1-0 State=UP
PartitionName=short Nodes=n1 MaxTime=5 State=UP
END

within_30_s() {
	tries=300
	until "$@"; do
		[ $((tries -= 1)) -gt 0 ] || return
		sleep 0.1
	done
}

is_idle() {
	[ "$(sinfo -h -p main -o %t 2>/dev/null)" = idle ]
}

is_empty() {
	[ -z "$(squeue -h)" ]
}

daemons='' started=''
# shellcheck disable=SC2317,SC2086 # called by the trap; a list of words
stop() {
	[ -z "$started" ] || { scancel --user "$(id -un)" && within_30_s is_empty; } || true
	kill -KILL $daemons 2>/dev/null || true
	wait $daemons 2>/dev/null || true
	rm -rf "$home"
}
trap stop EXIT
trap 'exit 143' HUP INT TERM

mungekey --create --keyfile "$home/munge.key"
munged --foreground --key-file "$home/munge.key" --socket "$home/munge.sock" --pid-file "$home/munged.pid" \
	--seed-file "$home/munged.seed" >>"$home/log" 2>&1 3>&- &
daemons=$!
within_30_s test -S "$home/munge.sock"
slurmctld -D -c >>"$home/log" 2>&1 3>&- &
daemons="$daemons $!"
slurmd -D -N n1 >>"$home/log" 2>&1 3>&- &
daemons="$daemons $!"
within_30_s is_idle || { cat "$home/log" >&2 && exit 1; }
started=1
"$@"
