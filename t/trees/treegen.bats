#!/usr/bin/env bats
load ../common

@test "counts are those of OEIS A000055, A000602 and A000014, also past 64 bits" {
	[ "$(treegen --count 1:12 | column trees | paste -sd' ')" = '1 1 1 2 3 6 11 23 47 106 235 551' ]
	[ "$(treegen --count -i 1:14 | column trees | paste -sd' ')" = '1 1 0 1 1 2 2 4 5 10 14 26 42 78' ]
	[ "$(treegen --count 31)" = 40330829030 ]
	[ "$(treegen --count -D4 40)" = 62481801147341 ]
	[ "$(treegen --count 51)" = 29650945107763261531 ]
	[ "$(treegen --count -Z3: 70)" = "$(treegen --count 70 | sed 's/.$//')$(($(treegen --count 70 | tail -c2) - 1))" ]
}

@test "under any bounds, the trees are all different, within the bounds, and all there" {
	unit trees/families
}

@test "the star is the one tree of diameter 2" {
	run -0 treegen -qp -Z2:2 7
	[ "$output" = '0 1 1 1 1 1 1' ]
}

@test "tight bounds reach 128 vertices" {
	[ "$(treegen -q -D2 128 | abcmin | column degrees)" = '2^126 1^2' ]
	[ "$(treegen -q -Z3 128 | sort -u | wc -l)" = 63 ]
	[ "$(treegen -qp -Z125: 128 | awk 'NF == 128' | sort -u | wc -l)" = "$(treegen --count -Z125: 128)" ]
}

@test "the smallest trees are written as nauty writes them" {
	[ "$(treegen -q 1:3 | paste -sd' ')" = ':@ :An :Bc' ]
	[ "$(treegen -ql 1:3 | paste -sd,)" = '0,0 1,0 1 1' ]
}

@test "text made in runs is that made tree by tree, on both sides of each change of width" {
	for job in 1:17 '-D3 31:34 5/20000' '-Z3:4 61:66 1/300' '-Z100: 103' '40 7/100000000000'; do
		read -ra options <<<"$job"
		treegen -qz "${options[@]}" | treecat -g >graph6
		for form in -s -p -l; do
			treegen -q "$form" "${options[@]}" | cmp - <(treecat "$form" graph6)
		done
	done
}

@test "-u forms the very trees that -l writes" {
	wanted=$(treegen -ql -D5 14 | awk '{
		for (v = 2; v <= NF; v++) sum += 2 ^ (2 * (v - 2) - ($v - 1))
	} END { printf "%.0f", sum }')
	run -0 treegen -u --stats -D5 14
	[[ $output == *"sum of words $wanted"$'\n'* ]]
	[[ $output == *">Z 2633 trees generated in "* ]]
}

@test "shards in a row are the whole, and equal to within one tree" {
	for bounds in -D9 -Z4:7; do
		for res in 0 1 2 3 4 5 6; do
			treegen -q "$bounds" 16 "$res/7" "part$res"
		done
		treegen -q "$bounds" 16 | cmp - <(cat part?)
		wc -l part? | head -7 | sort -n | awk 'NR == 1 { least = $1 } $1 > least + 1 { exit 1 }'
		[ "$(treegen --count "$bounds" 16 3/7)" = "$(wc -l <part3)" ]
	done
}

@test "--split writes the archives that res/mod makes alone" {
	treegen -q --split 12 -o t- -j3 18
	[ "$(echo t-*)" = "$(echo t-{00..11}.trees)" ]
	treegen -qz 18 7/12 | cmp - t-07.trees
	treecat t-* | cmp - <(treegen -q 18)
}

@test "the bytes are the same for any thread count, into a file or a pipe" {
	for form in -s -p -z; do
		treegen -q -j1 "$form" 18:20 -o one
		treegen -q -j3 "$form" 18:20 | cmp - one
	done
}

@test "ranks write what one process does" {
	needs MPI
	ranks 3 treegen -q --split 5 -o t- 16
	treecat t-* | cmp - <(ranks 2 treegen -q 16)
	[ "$(ranks 2 treegen -u --stats 20 2>&1 | grep -E -o 'words.*|>Z [0-9]+')" = \
		"$(treegen -u --stats 20 2>&1 | grep -E -o 'words.*|>Z [0-9]+')" ]
}

@test "a closed pipe ends it quietly, and a full disk is an error" {
	run -0 bash -c 'treegen -q 45 | head -100000 | wc -l'
	[ "$output" = 100000 ]
	run -1 bash -c 'treegen -q 45 >/dev/full'
	[[ $output == *"No space left on device" ]]
}

@test "what cannot be done is refused at once" {
	run -1 treegen -u 60
	[ "$output" = 'treegen: order 60 has 3.39e23 such trees; up to 1.8e19 can be listed' ]
	for job in 0 129 9:8 '9 3/3' '9 0/0' '-p -l 9' '-Z5:3 9' '--split 2 9' '--split 2 -o t 9 0/2'; do
		read -ra options <<<"$job"
		run -2 treegen "${options[@]}"
	done
}
