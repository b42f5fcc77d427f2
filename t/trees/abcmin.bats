#!/usr/bin/env bats
load ../common

found() {
	tail -n +2 | cut -f1-5
}

@test "the least ABC of 16 vertices is reached by two trees, whatever the form of the input" {
	abcmin -n 16 >wanted
	[ "$(cut -f1-4 wanted | tail -1)" = $'16\t10.483382604161\t2\t19320' ]
	treegen -qz 16 | abcmin | cmp - wanted
	treegen -q 16 | gzip | abcmin | cut -f1-8 | cmp - <(cut -f1-8 wanted)
	treegen -q 16 | treecat -g | abcmin | cut -f1-8 | cmp - <(cut -f1-8 wanted)
}

@test "each named index is its formula" {
	while read -r name formula; do
		for sense in --top=4 --max; do
			diff <(abcmin -n 3:15 --index "$name" "$sense" | cut -f1,3-6) \
				<(abcmin -n 3:15 --index "$formula" "$sense" | cut -f1,3-6)
		done
		near "$(abcmin -n 12 --index "$name" | column value)" "$(abcmin -n 12 --index "$formula" | column value)" 1e-11
	done <<-EOF
		abc sqrt((a+b-2)/(a*b))
		abs sqrt((a+b-2)/(a+b))
		azi (a*b/(a+b-2))^3
		ga 2*sqrt(a*b)/(a+b)
		harmonic 2/(a+b)
		m1 a+b
		m2 a*b
		randic 1/sqrt(a*b)
		sombor sqrt(a^2+b^2)
	EOF
}

@test "the scan finds what sorting every value does, on each instruction set" {
	for index in abc m2 'exp(a*b)' 'log(a)-0.9*b^2+2'; do
		abcmin -n 17 --each --index "$index" | column value >values
		awk '{ printf "%.9e\n", $1 }' values | sort -g | uniq -c | head -20 | awk '{ print $1 }' >wanted
		for isa in v1 v3 ''; do
			SCALEUTILS_ISA=$isa abcmin -n 3 >/dev/null || continue
			SCALEUTILS_ISA=$isa abcmin -n 17 --top 20 --index "$index" | column count | cmp - wanted
			[ "$(SCALEUTILS_ISA=$isa abcmin -n 17 --below 12.1,90,1e7 --index "$index" | tail -1 | cut -f6-)" = \
				"$(awk -v OFS='\t' '{ a += $1 < 12.1; b += $1 < 90; c += $1 < 1e7 } END { print a, b, c }' values)" ]
		done
	done
}

@test "a summary of two billion trees has the right counts, in runs longer than a page" {
	run -0 abcmin -n 28 --summary --below 18.903,20.003,21.103
	[ "${lines[0]}" = $'n\tscanned\tmin\tmean\tmax\tbelow1\tbelow2\tbelow3' ]
	[ "$(cut -f2,6- <<<"${lines[1]}")" = $'2023443032\t46643\t610308383\t1856139982' ]
	near "$(column mean <<<"$output")" 20.3167608217 1e-10
	near "$(column max <<<"$output")" "$(awk 'BEGIN { printf "%.12f", sqrt(27 * 26) }')" 1e-11
}

@test "runs and single trees agree under bounds that move the root" {
	for job in '-Z4:6 20' '-D3 -i 30' '-Z66: 70' '45 99/1000000000000'; do
		read -ra options <<<"$job"
		diff <(treegen -qz "${options[@]}" | abcmin --top 5 | cut -f1-6) <(treegen -q "${options[@]}" | abcmin --top 5 | cut -f1-6)
	done
}

@test "--list prints every tied tree, and --each every tree" {
	abcmin -n 9 --list >tied
	[ "$(sort -u tied | wc -l)" = 4 ]
	[ "$(abcmin --each tied | column value | uniq)" = 5.656854249492 ]
	abcmin --each tied | column tree | cmp - tied
}

@test "a large tree is evaluated" {
	[ "$(treeopt --list --max 300 | abcmin --index m1 | found)" = $'300\t89700.000000000000\t1\t1\t299^1 1^299' ]
}

@test "threads and ranks change nothing" {
	treegen -qz 21:22 -o all
	for report in --top=7 '--below=15,16' --list; do
		abcmin -j1 all --index m1 "$report" >"one$report"
		abcmin -j4 -n 21:22 --index m1 "$report" | cmp - "one$report"
	done
	needs MPI
	ranks 3 abcmin all --index m1 --top=7 | cmp - one--top=7
	ranks 2 abcmin -n 21:22 --index m1 --below=15,16 | cmp - one--below=15,16
}

@test "merged shards give what one run does" {
	treegen -q --split 5 -o t -D5 3:17
	abcmin -n 3:17 -D5 --top 3 --index randic --max >wanted
	for shard in t4* t2* t0* t1* t3*; do abcmin --top 3 --index randic --max "$shard"; done | abcmin --merge | cmp - wanted
	(abcmin --below 11 t[013]* && abcmin --below 11 t[24]*) | abcmin --merge >summary
	abcmin --below 11 -n 3:17 -D5 >wanted
	diff <(cut -f1-3,5- summary) <(cut -f1-3,5- wanted)
	near "$(column mean <summary | tail -1)" "$(column mean <wanted | tail -1)" 2e-12
}

@test "a merge refuses shards that are missing, doubled or of another search" {
	for res in 0 1 2; do abcmin -n 14 "$res/3" -o "r$res"; done
	run -1 abcmin --merge r0 r2
	[ "$output" = 'abcmin: order 14: shard 1/3 is missing (1 in all)' ]
	run -1 abcmin --merge r0 r1 r1 r2
	[ "$output" = 'abcmin: r1:2: shard 1/3 is doubled' ]
	run -1 abcmin --merge --top 2 r0 r1 r2
	while read -r cause job; do
		read -ra options <<<"$job"
		run -1 abcmin --merge r0 r1 <(abcmin "${options[@]}")
		[[ $output == *$cause* ]]
	done <<-EOF
		randic -n 14 2/3 --index randic
		max -n 14 2/3 --max
		missing -n 15 2/3
		bounds -n 14 2/3 -D4
		shards -n 14 2/4
		summary -n 14 2/3 --summary
	EOF
}

@test "results from text are merged only if their trees add up" {
	for res in 0 1 2; do treegen -q -D4 14 "$res/3" | abcmin >"r$res"; done
	abcmin --merge -D4 r0 r1 r2 | cmp - <(abcmin -n 14 -D4)
	run -1 abcmin --merge -D4 r0 r1
	run -1 abcmin --merge -D4 r0 r0 r2
	run -1 abcmin --merge r0 r1 r2
}

@test "bad input gives no minimum" {
	treegen -qz 20 | head -c -60 >short
	for input in short /dev/null <(echo Bw); do
		run -1 --separate-stderr abcmin "$input"
		[ -z "$output" ]
	done
}

@test "an undefined term is an error only if a tree has it" {
	run -1 abcmin -n 2:5 --index azi
	[[ $output == *'azi is undefined'*'degrees 1 and 1' ]]
	[ "$(abcmin -n 8 -i --index '1/(a-2)' | column scanned)" = 4 ]
	run -2 abcmin -n 8 --index sombre
	[[ $output == *'did you mean sombor?' ]]
}

@test "the examples run" {
	"$TOP/examples/trees/published-search.sh" 10:14 | grep '^422 285.760928394757 31^2 '
	for task in 0 1; do SLURM_ARRAY_TASK_ID=$task "$TOP/examples/trees/shards.sbatch" 15 2; done
	abcmin --merge abc-15.*.tsv | cmp - <(abcmin -n 15 --top 10)
}
