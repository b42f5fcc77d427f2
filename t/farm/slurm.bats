#!/usr/bin/env bats
# Against a real one-node Slurm: see t/slurm.sh.
# shellcheck disable=SC2016,SC1083,SC2317
load ../common
load network

@test "Slurm runs pilots with the user's flags; a cancelled one's task is run again, and stop empties the queue" {
	scenario() {
		make_gated
		background workbind start pool --slurm --address localhost --max 3 --lifetime 100 -- -p short
		background stealrun --pool pool -k -o out './gated {}; echo $SLURM_JOB_PARTITION' ::: 1 2 3
		soon has_lines 2 starts
		soon queue_holds 1 -t pending
		scancel "$(squeue -h -t running -o %i | head -1)"
		soon has_lines 3 starts
		touch gate
		wait $!
		[ "$(paste -sd ' ' out)" = '1 short 2 short 3 short' ]
		workbind stop pool
		queue_holds 0
	}
	CPUS=2 on_slurm
}

@test "pilots that Slurm refuses, or can never start, end the client with the cause and leave no job" {
	scenario() {
		for case in nowhere:'invalid partition' short:Partition; do
			background workbind start pool --slurm --address localhost --lifetime 1h -- -p "${case%:*}"
			stealrun --pool pool --sweep i=1:50:1 echo 2>err && false
			grep "cannot start pilots.*${case#*:}" err
			queue_holds 0
			workbind stop pool
		done
		[ "$(sbatch --parsable --wrap true)" -le 5 ]
	}
	on_slurm
}

@test "another job gets its turn when a pilot's lifetime ends, while the pool still has work" {
	scenario() {
		background workbind start pool --slurm --address localhost --max 3 --lifetime 2
		background stealrun --pool pool --sweep i=1:9999:1 'echo $SLURM_JOB_ID >>pilots; sleep 0.1; : {i}'
		soon has_lines 1 pilots
		soon queue_holds 2 -t pending
		sbatch --wrap 'uniq pilots | wc -l >served'
		before=$(uniq pilots | wc -l)
		soon has_lines 1 served
		[ "$(cat served)" -le $((before + 1)) ]
		kill $!
		workbind stop pool
	}
	CPUS=1 on_slurm
}

@test "a job script checkpoints at Slurm's signal, is requeued, and carries on" {
	scenario() {
		job=$(sbatch --parsable "$TOP/examples/farm/requeue.sbatch" stealrun -j2 -k --checkpoint saved -o out \
			--sweep i=1:500:1 'echo {i} >>starts; [ -n "$SLURM_RESTART_COUNT" ] || sleep 0.2; echo {i}')
		soon has_lines 3 starts
		scancel --batch --signal USR1 "$job"
		soon queue_holds 1 -t pending
		# Slurm would hold it for two minutes; it refuses a start in the second that the job ended in.
		sleep 2
		scontrol update JobId="$job" StartTime=now
		soon queue_holds 0
		grep "stopped after" slurm-*.out
		seq 500 | cmp - out
		[ "$(grep -cx 1 starts)" = 1 ]
	}
	on_slurm
}

# Each job script in examples/, made small by its own arguments or by options added to its tool's.
@test "the job scripts of stealrun, langford and gaopt run" {
	needs MPI gaopt
	scenario() {
		N=8 sbatch -o sweep.out "$TOP/examples/farm/sweep.sbatch"
		sbatch -o count.out "$TOP/examples/langford/count.sbatch" 11 4
		mkdir model small
		printf 'name,low,high\nx,0,1\n' >bounds.csv
		echo '{x}' >model.in.tpl
		printf '#!/bin/sh\ncat "$1"\n' >model/simulate
		printf '#!/bin/sh\nexec "%s" --target 0.5 "$@"\n' "$(command -v gaopt)" >small/gaopt
		printf '#!/bin/sh\nexec "%s" "$@"\n' "$(command -v "$MPIEXEC")" >small/mpiexec
		chmod +x model/simulate small/*
		PATH=$PWD/small:$PATH sbatch --nodes=1 "$TOP/examples/optim/gaopt.sbatch"
		soon queue_holds 0
		tail ./*.out
		grep -w 150 sweep.out
		grep -w 17792 count.out
		grep -w ok best.tsv
	}
	on_slurm
}

@test "the job scripts of abcmin, monodomain and musclefe run" {
	needs MPI abcmin monodomain musclefe
	scenario() {
		ln -s "$TOP/examples" examples
		sbatch --array=0-1 examples/trees/shards.sbatch 12 2
		mkdir small
		printf '#!/bin/sh\nexec "%s" "$@" --size 3,3,1 --dx 0.2 --duration 3\n' "$(command -v monodomain)" >small/monodomain
		chmod +x small/monodomain
		PATH=$PWD/small:$PATH sbatch --ntasks=2 examples/heart/slab.sbatch
		examples/muscle/mesh.sh spindle hex 20 3 >spindle.inp
		printf '%s\n' 'material = muscle:E=10' 'material = tendon:E=1000,phi=0' 'fix = origin' \
			'move = insertion:x=5' 'activation = 0' 'duration = 0.002' >stretch.conf
		grep -v -e --gpus examples/muscle/musclefe.sbatch >no-gpu.sbatch
		sbatch --ntasks=2 no-gpu.sbatch spindle.inp stretch.conf
		soon queue_holds 0
		tail ./*.out
		[ "$(abcmin --merge abc-12.?.tsv)" = "$(abcmin -n 12 --top 10)" ]
		[ -s activation.vti ] && has_lines 2 muscle.tsv
	}
	on_slurm
}

@test "the job script of citysim runs" {
	needs MPI citynet citypop citysim
	scenario() {
		"$TOP/examples/city/town.sh" | citynet -o net.xml.gz
		citypop -n 20 net.xml.gz -o people.xml
		cat >config.xml <<-'END'
			<config>
			<module name="network"><param name="inputNetworkFile" value="net.xml.gz"/></module>
			<module name="plans"><param name="inputPlansFile" value="people.xml"/></module>
			</config>
		END
		sbatch --ntasks=1 --cpus-per-task=1 "$TOP/examples/city/city.sbatch" config.xml
		soon queue_holds 0
		tail ./*.out
		has_lines 51 days.tsv
	}
	on_slurm
}
