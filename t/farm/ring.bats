#!/usr/bin/env bats
# shellcheck disable=SC2016,SC1083,SC2317
load ../common
load network

@test "without faults each task runs once, on all peers, and any peer has the output" {
	for name in a b c; do peer $name --patience 60; done
	for name in a b c; do
		knows_all() { [ "$(ringrun status ring --name "$name" | grep -c ^peer)" = 3 ]; }
		soon knows_all
	done
	stealrun --ring ring -k --sweep i=1:300:1 'echo {i} $PARALLEL_PID >>starts; sleep 0.01; echo {i}' >out
	seq 300 | cmp - out
	[ "$(wc -l <starts)" -le 303 ]
	[ "$(cut -d' ' -f2 starts | sort -u | wc -l)" = 3 ]
	all_agree out a b c
	run -1 stealrun --ring ring 'echo {}; exit {}' ::: 0 3
	run -1 ringrun collect ring
	[ "$output" = $'0\n3\nringrun: 1 of 2 tasks failed' ]
}

@test "the Langford count is exact through joins, deaths, and a total restart with torn journals" {
	count_through_faults 1
}

@test "a run goes on without its launcher and across a stop, until it is dropped" {
	make_gated
	peer a
	background stealrun --ring ring --sweep i=1:9:1 ./gated 2>err
	soon sh -c 'ringrun status ring | grep -q "running.0.0.9.0$"'
	kill $!
	ends_with 255 $!
	name=$(sed -n 's/^ringrun: run \([0-9a-f]*\) goes on.*/\1/p' err)
	ringrun stop ring
	touch gate
	peer a
	peer b
	seq 9 >wanted
	all_agree wanted a b
	ringrun stop ring --name b
	ringrun drop ring "$name"
	[ -e "ring/peers/b/$name.journal" ]
	peer b
	soon test ! -e "ring/peers/b/$name.journal"
	rows ringrun ring run 0
}

@test "a centralised run leaves no journal, survives a peer, and ends with its launcher" {
	make_gated
	peer a --patience 1
	background stealrun --ring ring --centralised -k -o out --sweep i=1:20:1 ./gated
	launcher=$!
	soon has_lines 2 starts
	peer b --patience 1
	peer c --patience 1
	soon has_lines 3 starts
	kill_peer a
	touch gate
	wait $launcher
	seq 20 | cmp - out
	search=(--quiet --sync --batch 4 --budget 24 --var x=-2:2 -- awk 'BEGIN { print (ARGV[1] - 1)^2 }')
	[ "$(gaopt --ring ring "${search[@]}" | cut -f1-4)" = "$(gaopt "${search[@]}" | cut -f1-4)" ]
	background stealrun --ring ring --centralised 'echo $$ >>pids; exec sleep' ::: 100 100 100 100
	soon has_lines 4 pids
	kill -KILL $!
	soon none_alive pids
	[ -z "$(find ring -name '*.journal')" ]
}

@test "a host with no shared disk joins with a copy of the key and gets the shipped files; a stranger gets nothing" {
	peer a -j1
	soon rows ringrun ring peer 1
	via=$(cat ring/peers/a/address)
	[[ $via == 127.0.0.1:* ]]
	mkdir -m 700 far data
	run -1 ringrun start far --via "$via"
	[[ $output == *"needs a copy of the ring's key"* ]]
	cp -p ring/key far
	background ringrun start far --name far --via "$via" -j1
	background ringrun start other --name stranger
	soon rows ringrun ring peer 2
	soon rows ringrun other peer 1
	ringrun stop other
	background ringrun start other --name stranger --via "$via"
	printf '#!/bin/sh\necho >>"$MEETING"\nuntil [ $(wc -l <"$MEETING") -ge 2 ]; do sleep 0.05; done\ncat data/x; pwd\n' >job
	chmod +x job
	echo shipped >data/x
	MEETING=$PWD/meeting stealrun --ring ring --ship job --ship data/x ./job ::: 1 2 >out
	[ "$(grep -c shipped out)" = 2 ]
	grep -q "/far/peers/far/.*\.files" out
	unit farm/stranger ring ring/peers/a
	rows ringrun ring peer 2
	rows ringrun other run 0
	[ -z "$(find ring far -perm /077 -not -name meeting)" ]
	run -255 stealrun --ring ring --ship ../x echo ::: 1
	[[ $output == *"in or below the present folder"* ]]
}

@test "a stored journal still opens; damage is cut off and made good" {
	mkdir -m 700 ring ring/peers ring/peers/a
	journal=ring/peers/a/$(basename "$TOP"/t/farm/*.journal)
	cp "$TOP"/t/farm/*.journal "$journal"
	printf X | dd of="$journal" bs=1 seek=$(($(wc -c <"$journal") - 8)) conv=notrunc
	peer a 2>err
	[ "$(ringrun collect ring)" = $'one\ntwo\nthree' ]
	grep -q 'fails its checksum; what follows is dropped' err
}

@test "the Langford count is exact on both sides of a partition that heals" {
	needs ip nsenter
	unshare --net ip link add near type veth peer name far 2>/dev/null || skip "we may not make network namespaces"
	scenario() {
		background unshare --net sh -c 'echo >apart; exec sleep 600'
		soon test -e apart
		far=(nsenter --net="/proc/$!/ns/net")
		ip link add near type veth peer name far netns $!
		ip -batch - <<<$'link set lo up\naddress add 10.9.0.1/24 dev near\nlink set near up'
		"${far[@]}" ip -batch - <<<$'link set lo up\naddress add 10.9.0.2/24 dev far\nlink set far up'
		peer a --address 10.9.0.1 --patience 1
		background "${far[@]}" ringrun start ring --name b -j2 --address 10.9.0.2 --patience 1
		soon rows ringrun ring peer 2
		background stealrun --ring ring -o out --sweep t=0:127:1 \
			'echo >>starts; [ -e healed ] || sleep 0.1; langford 12 --task {t}/7'
		soon has_lines 20 starts
		ip link set near down
		soon rows ringrun ring peer 1
		ip link set near up
		touch healed
		wait $!
		soon rows ringrun ring peer 2
		[ "$(langford --merge out)" = 108144 ]
		for name in a b; do
			[ "$(ringrun collect ring --name $name | langford --merge)" = 108144 ]
		done
	}
	scenario_under unshare --net
}
