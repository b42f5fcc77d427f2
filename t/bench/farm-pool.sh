# shellcheck shell=bash disable=SC2016,SC1083
# workbind: the published experiment, the cost of a task, and another job's wait on Slurm.
command -v workbind >/dev/null || return 0

# 500 x 10 evaluations of 0.5 s on at most 100 pilots, from an empty pool.
published() {
	workbind start pool --local --max 100 &
	took=$(seconds 'gaopt --quiet --pool pool --method ga --population 500 --sync --budget 5000 --var x=0:1 --var y=0:1 \
		-- "sleep 0.5; echo {x}"')
	workbind stop pool
	row "workbind: 5000 sleeps of 0.5 s, 100 pilots" "s" "$took"
	row "workbind: the same" "speed-up" "$(awk "BEGIN { print 2500 / $took }")"
	row "workbind: the same, overhead" "ms a task" "$(awk "BEGIN { print ($took - 25) / 5 }")" published 63
}

# HyperQueue's server listens everywhere, so it gets a network of its own.
hyperqueue_rate() {
	python3 -c 'import hyperqueue' 2>/dev/null && unshare --net true 2>/dev/null || return 0
	unshare --net --uts sh -c 'hostname localhost; ip link set lo up; python3 2>/dev/null | tail -1' <<-'END'
		import time
		from hyperqueue import Job, LocalCluster
		from hyperqueue.cluster import WorkerConfig
		def rate(client):
		    job = Job()
		    for _ in range(2000):
		        job.program(["/bin/true"], stdout=None, stderr=None)
		    begun = time.time()
		    client.connection.wait_for_jobs([client.submit(job).id], lambda states: None)
		    return 2000 / (time.time() - begun)
		with LocalCluster(worker_config=WorkerConfig(cores=8)) as cluster:
		    print(max(rate(cluster.client()) for _ in range(2)))
	END
}

task_cost() {
	workbind start pool --local --min 1 --max 1 -j8 &
	row "workbind: /bin/true on 8 slots" tasks/s "$(rate 2000 'stealrun --pool pool --sweep i=1:2000:1 /bin/true')" \
		HyperQueue "$(hyperqueue_rate)"
	row "workbind: --worker on 8 slots" tasks/s "$(rate 10000 'stealrun --pool pool --sweep i=1:10000:1 --worker cat')"
	workbind stop pool
}

# Pilots of 4 s fill the node and more are queued; five other jobs come, one after another.
others_wait() {
	cat >crowd.sh <<-'END'
		workbind start pool --slurm --address localhost --max 8 --lifetime 4 &
		stealrun --pool pool --sweep i=1:9999:1 'sleep 0.2; : {i}' 2>/dev/null &
		until [ "$(workbind status pool | grep -c ^pilot)" = 4 ]; do sleep 0.1; done
		for job in 1 2 3 4 5; do
			submitted=$EPOCHREALTIME
			sbatch --quiet --wrap "date +%s.%N >began$job"
			until [ -s began$job ]; do sleep 0.1; done
			echo "$submitted $(cat began$job)"
			sleep 0.$((job * 2 - 1))
		done
		workbind stop pool
		wait
	END
	CPUS=4 "$TOP/t/slurm.sh" bash crowd.sh >waits || return 0
	row "workbind: longest wait beside pilots of 4 s" s "$(awk '$2 - $1 > most { most = $2 - $1 } END { print most }' waits)"
}

for part in ${PARTS:-published task_cost others_wait}; do
	$part
done
