#!/usr/bin/env bats
# shellcheck disable=SC2016,SC1083
load ../common
load network

@test "a pool gives the output, statuses, retries and timeouts that local slots give" {
	background workbind start pool --local --max 3
	command='printf "%s\0\n" {}; echo said {} >&2; echo >>tries{#}; [ {#} != 2 ]'
	for where in -j3 --pool=pool; do
		rm -f tries?
		ends=0
		stealrun $where -k --tag --retries 2 --joblog log "$command" ::: "it's" b c '$d' >out 2>err || ends=$?
		{ echo $ends && cat out err tries2 && sort -n log | cut -f1,7,8; } >"all$where"
	done
	cmp all-j3 all--pool=pool
	run -1 stealrun --pool pool --timeout 0.1 --joblog log sleep ::: 100
	[ "$(tail -1 log | cut -f7,8)" = $'-1\t15' ]
	[ "$(seq 5000 | stealrun --pool pool -k --pipe --block 1k cat | cksum)" = "$(seq 5000 | cksum)" ]
	[ "$(seq 300 | stealrun --pool pool -k --worker cat)" = "$(seq 300)" ]
	search=(--quiet --sync --batch 4 --budget 24 --var x=-2:2 -- awk 'BEGIN { print (ARGV[1] - 1)^2 }')
	[ "$(gaopt --pool pool "${search[@]}" | cut -f1-4)" = "$(gaopt "${search[@]}" | cut -f1-4)" ]
}

@test "clients share a pool in turn, each with its own folder and environment" {
	background workbind start pool
	mkdir a b
	for who in a b; do
		background env -C $who WHO=$who stealrun --pool ../pool -j9 --sweep i=1:6:1 'echo $WHO ${PWD##*/} >>../order; : {i}'
		clients+=($!)
	done
	queued() { [ "$(workbind status pool | column queued | paste -sd ' ')" = '6 6' ]; }
	soon queued
	background workbind worker pool -j1
	wait "${clients[@]}"
	[ "$(sort -u order)" = $'a a\nb b' ]
	[ "$(uniq order | wc -l)" -ge 10 ]
}

@test "the pool grows with demand up to --max, and shrinks to --min" {
	make_gated
	background workbind start pool --local --min 1 --max 3 --idle 0.1
	background stealrun --pool pool -o out ./gated ::: 1 2 3 4 5
	soon has_lines 3 starts
	rows workbind pool 'pilot\|waiting' 3
	touch gate
	wait $!
	soon rows workbind pool pilot 1
}

@test "a task cut off by a pilot's end or death is run again without using a retry" {
	make_gated
	background workbind start pool --lifetime 1h
	background stealrun --pool pool -o out ./gated ::: x
	client=$! tries=0
	for signal in TERM KILL; do
		background workbind worker pool
		soon has_lines $((++tries)) starts
		kill -$signal $!
	done
	until has_lines 3 starts; do
		workbind worker pool --lifetime 0.6
	done
	touch gate
	background workbind worker pool
	wait $client
	[ "$(cat out)" = x ]
}

@test "a pilot drains: it starts no task that it has no time for" {
	background workbind start pool --local --max 1 --lifetime 2.9
	run -0 stealrun --pool pool 'echo {} >>starts; sleep 1.5; echo $PARALLEL_PID' ::: 1 2
	[ "${lines[0]}" != "${lines[1]}" ]
	[ "$(cat starts)" = $'1\n2' ]
}

@test "tasks that can never fit end the client with a message, after few jobs" {
	background workbind start pool --local --max 3 --lifetime 0.7
	run -255 stealrun --pool pool --sweep i=1:100:1 'echo {i} >>starts; sleep 30'
	[[ $output == *"does not fit in a pilot's --lifetime"*"raise workbind's --lifetime" ]]
	[ "$(wc -l <starts)" -le 9 ]
}

@test "submissions that fail, and pilots that never join, end the client with the cause" {
	background workbind start pool --address localhost --cancel : --submit 'echo >>tried; echo no account; false' 2>log
	run -255 stealrun --pool pool echo ::: 1 2 3 4 5 6
	[[ $output == "stealrun: pool: cannot start pilots: "*"status 1: no account" ]]
	[ "$(wc -l <tried)" = 3 ]
	workbind stop pool
	printf '#!/bin/sh\necho >>submitted\nsed "s/ worker / worker --broken /" "$1" | sh\necho 7\n' >broken
	background workbind start pool --address localhost --cancel : --submit 'sh broken' 2>log
	run -255 stealrun --pool pool echo ::: 1 2 3 4 5 6
	[[ $output == *"a pilot ended before it had joined: workbind: "*--broken* ]]
	[ "$(wc -l <submitted)" -le 12 ]
}

@test "another batch system's jobs get the user's flags, and are cancelled even after the binder was killed" {
	printf '#!/bin/sh\necho "$1" >>flags\necho "Job <$(wc -l <flags).x> is submitted"\n' >submit
	background workbind start pool --address localhost --submit 'sh submit' --cancel 'echo >>cancelled' --min 2 -- "a b'"
	soon rows workbind pool waiting 2
	kill -KILL $!
	workbind stop pool
	[ "$(sort cancelled)" = $'1.x\n2.x' ]
	[ "$(uniq flags)" = "a b'" ]
}

@test "clients and pilots carry on when the binder is killed and restarted, and leave if it stays dead" {
	make_gated
	background workbind start pool --local --max 2
	binder=$!
	background stealrun --pool pool -k -o out --sweep i=1:9:1 ./gated
	client=$!
	soon has_lines 2 starts
	workbind status pool | grep ^pilot | cut -f2 | sort >before
	kill -KILL $binder
	wait $binder || true
	touch gate
	background workbind start pool --local --max 2 --patience 2
	binder=$!
	wait $client
	[ "$(cat out)" = "$(seq 9)" ]
	workbind status pool | grep ^pilot | cut -f2 | sort | cmp - before
	pgrep -f "workbind worker .* $PWD/pool" >pids
	kill -KILL $binder
	soon none_alive pids
	grep -q 'no binder with this key has answered for 2 s' pool/jobs/*.log
}

@test "a client's tasks end with it, and stop ends clients and pilots" {
	background workbind start pool --local --max 1
	for ending in KILL stop; do
		rm -f pids
		background stealrun --pool pool 'echo $$ >>pids; exec sleep' ::: 100 2>err
		soon has_lines 1 pids
		if [ $ending = KILL ]; then kill -KILL $!; else workbind stop pool; fi
		soon none_alive pids
	done
	ends_with 255 $!
	[ "$(cat err)" = 'stealrun: pool: the pool was stopped' ]
}

@test "a pool is closed: private files, loopback, and nothing for a stranger or for too large a message" {
	background workbind start pool --local --min 1
	soon rows workbind pool pilot 1
	[ -z "$(find pool -perm /077)" ]
	[[ $(cat pool/address) == 127.0.0.1:* ]]
	unit farm/stranger pool
	run -1 stealrun --pool pool head -c {} /dev/zero ::: 67108865
	[[ $output == *"carries at most 64 MiB"* ]]
	chmod 644 pool/key
	run -1 workbind status pool
	chmod 600 pool/key
	[[ $output == *"with mode 600" ]]
	run -1 workbind start pool
	[ "$output" = "workbind: pool: a binder is running there already" ]
	run -2 workbind start other --slurm
	[[ $output == *"--slurm needs --address"* ]]
	mkdir -m 777 open
	run -1 workbind start open
	[[ $output == *"others can write there"* ]]
}
