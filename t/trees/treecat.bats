#!/usr/bin/env bats
load ../common

@test "one tree in every form" {
	[ "$(treecat -g <<<':EaYbN')" = Eh_G ]
	[ "$(treecat <<<'Eh_G')" = :EaYbN ]
	[ "$(treecat -p <<<'Eh_G')" = '0 1 2 3 1 5' ]
	[ "$(treecat -l <<<'Eh_G')" = '0 1 2 3 1 2' ]
	[ "$(treecat -e <<<':Bc')" = '0 1  0 2' ]
	[ "$(treecat --dot <<<':Bc')" = 'graph { 0; 0 -- 1; 0 -- 2; }' ]
	[ "$(treecat -p <<<':P_`abcdeff_ijklmn')" = '0 1 2 3 4 5 6 7 8 8 1 11 12 13 14 15 16' ]
}

@test "any labelling survives sparse6 and graph6, and a changed character is a tree or an error" {
	unit trees/labellings
}

@test "nauty's relabelled trees come back as nauty writes them" {
	needs nauty-ranlabg
	(treegen -q 2:11 && treegen -q -Z3 60:66) | nauty-ranlabg -q -S1 >mixed
	nauty-copyg -gq mixed >matrices
	treecat -g mixed | cmp - matrices
	treecat matrices | cmp - <(nauty-copyg -sq matrices)
}

@test "SMILES follow a longest chain, and need degrees of at most 4" {
	[ "$(treegen -q 5 | treecat --smiles | sed 's/CCC(C)C/CC(C)CC/' | sort | paste -sd' ')" = 'CC(C)(C)C CC(C)CC CCCCC' ]
	run -1 treecat --smiles < <(treegen -q -Z2 6)
	[ "$output" = 'treecat: stdin:1: no SMILES: a vertex has degree 5, and carbon has 4 bonds' ]
}

@test "a drawing has every vertex and edge" {
	treegen -q 1:6 | treecat --svg >all.svg
	[ "$(grep -c '<circle' all.svg)" = 65 ]
	[ "$(grep -c '<polyline' all.svg)" = 51 ]
	run -1 grep -i nan all.svg
}

@test "text and archives pass through an archive unchanged" {
	treegen -q 1:16 >text
	treegen -qz -D3 17:18 | gzip >runs.gz
	treecat -z -j3 text runs.gz -o both
	treecat -z -j1 text runs.gz | cmp - both
	cat both both | treecat | cmp - <(treecat text runs.gz text runs.gz)
	treecat text | cmp - text
}

@test "an archive of version 1 still opens" {
	base64 -d "$BATS_TEST_DIRNAME/version1.base64" >old
	[ "$(treecat -l old | cksum)" = '662315856 88464' ]
	[ "$(treecat old | abcmin | cut -f1-4 | tail -n +2 | tr '\t' ' ' | paste -sd' ')" = '6 3.535533905933 1 1 14 9.097653809934 1 3159' ]
}

@test "headers, marks, blank lines, comments and CRLF are passed over" {
	printf '\357\273\277>>sparse6<<:Bc\r\n\r\n# two more\r\n  :An \t\r\n>>graph6<<Eh_G' >typed
	[ "$(treecat typed | paste -sd' ')" = ':Bc :An :EaYbN' ]
}

@test "a graph that is no tree is refused, with its line" {
	while read -r graph cause; do
		run -1 --separate-stderr treecat <<<$':Bc\n'"$graph"
		# shellcheck disable=SC2154
		[[ $stderr == "treecat: stdin:2: "*"$cause"* ]]
	done <<-'EOF'
		Bw 3 vertices and 3 edges
		C_ 4 vertices and 1 edges
		Cw has a cycle
		:B_ a repeated edge
		:AF has a loop
		:P_`abcdeff_ijklm 17 vertices and 15 edges
		:Bc:Bc holds a ':'
		:Bc~~ goes on past
		Eh_ has 3 characters
		? no vertices
		:~~??~??? up to 258047
	EOF
}

@test "the first bad line is named, however many threads read" {
	treegen -q 18 | sed '100000s/.*/Bw/; 120000s/.*/Bw/' >bad
	run -1 treecat -j4 bad -o out
	[[ $output == 'treecat: bad:100000: '* ]]
	[ ! -e out ]
}

@test "an archive that is cut anywhere, or has a byte changed or a record dropped, is refused" {
	treegen -qz 6:7 -o good
	unit trees/damage good
	head -c -44 good >short
	run -1 --separate-stderr treecat --check short good
	[ "${lines[1]}" = $'good\t17' ]
	# shellcheck disable=SC2154
	[[ $stderr == 'treecat: short: byte '*'the archive is truncated'* ]]
}
