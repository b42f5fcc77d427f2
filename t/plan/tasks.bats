#!/usr/bin/env bats
# schedplan split, group and predict, and the chunk maps that they write.
load ../common
load reported

joined() {
	column "$1" | paste -sd ' '
}

# sample_log: a job log of the sample that stealrun draws, with times of x^2 y / 1000, tripled for kind b.
SWEEP=(--sweep x=10:100:5 --sweep y=1:64:x2 --sweep 'kind=a,b')
sample_log() {
	printf 'Seq\tHost\tStarttime\tJobRuntime\tSend\tReceive\tExitval\tSignal\tCommand\n'
	stealrun -k --dry-run --sample 40 "${SWEEP[@]}" "$@" job '{x}' '{y}' '{kind}' |
		awk '{ printf "%d\t:\t0\t%.3f\t0\t0\t0\t0\t%s\n", NR, $2 * $2 * $3 / 1000 * ($4 == "b" ? 3 : 1), $0 }'
}

@test "small splits and groups match brute force" {
	unit plan/tasks
}

@test "two GPUs beside 22 cores finish at 91" {
	run -0 --separate-stderr schedplan split 4000 - <<<$'name,speed,capacity,count\ngpu,22,1000,2\ncpu,1,,22'
	[ "${lines[0]}" = $'rank\toffset\tcount\ttime' ]
	[ "${lines[2]}" = $'1\t1000\t1000\t45.4545454545' ]
	[ "${lines[24]}" = $'23\t3910\t90\t90' ]
	[ "${stderr:?}" = "schedplan: makespan 91, lower bound 90.90909091, imbalance 1.0010 (optimal)" ]
}

@test "the split is not rounding by largest remainder" {
	[ "$(schedplan split 2 <<<$'speed\n1\n2.9' | joined count)" = "0 2" ]
}

@test "2^63 items are split exactly, with speeds as the decimals that were written" {
	[ "$(schedplan split 9223372036854775808 <<<$'speed\n0.1\n0.3' | joined count)" = \
		"2305843009213693952 6917529027641081856" ]
	[ "$(schedplan split 9223372036854775808 -k 1 | joined count)" = 9223372036854775808 ]
	run -2 schedplan split 9223372036854775809 -k 1
}

@test "workers that cannot hold the items say by how much, and leave no file" {
	run -1 schedplan split 4000 - -o plan.tsv <<<$'speed,capacity,count\n22,1000,3'
	[ "$output" = "schedplan: the workers hold 3000 of 4000 items: capacity is short by 1000" ]
	[ ! -e plan.tsv ]
}

@test "a bad worker is refused, with its line" {
	run -1 schedplan split 9 - <<<$'speed\n1\n0'
	[[ $output == "schedplan: stdin:3: column speed: must be above 0"* ]]
	run -1 schedplan split 9 - <<<$'speed,capacity\n1,-1'
	[[ $output == *"stdin:2: column capacity"* ]]
	run -1 schedplan split 9 - <<<$'speed,count\n1,0'
	[[ $output == *"no workers"* ]]
	run -1 schedplan split 9 - <<<$'speed,capacty\n1,2'
	[[ $output == *"did you mean capacity?" ]]
}

@test "a spreadsheet's row of sums is not taken for a worker or a task" {
	run -1 schedplan split 9 - <<<$'name,speed\na,1\nb,2\nTotal,3'
	[[ $output == *"stdin:4: "*"row of sums"* ]]
	run -1 schedplan group -k 2 <<<$'job,cost\na,1\nb,2\nTOTAL,3'
	[[ $output == *"stdin:4: "*"row of sums"* ]]
}

@test "grouping beats longest-first on Graham's example, and can keep tasks in order" {
	printf 'cost\n3\n2\n3\n2\n2\n' >costs.csv
	run -0 --separate-stderr schedplan group costs.csv -k 2
	[ "$stderr" = "schedplan: makespan 6, lower bound 6, imbalance 1.0000 (optimal)" ]
	[ "$(joined task <<<"$output")" = "1 2 3 4 5" ]
	[ "$(schedplan group --contiguous costs.csv -k 2 | joined rank)" = "0 0 1 1 1" ]
}

@test "a fast worker with little room gets the longest of many tasks" {
	printf 'speed,capacity,count\n100,1000,1\n1,,20\n' >workers.csv
	run -0 --separate-stderr schedplan group - workers.csv < <(echo cost && seq 3000)
	near "$(reported makespan)" 100050 10
}

@test "costs estimated from a sample give a nearly even plan for the whole sweep" {
	needs stealrun
	sample_log >log
	run -0 --separate-stderr schedplan group --fit log "${SWEEP[@]}" -k 8 -o plan.tsv
	near "$(reported '266 costs from 40 samples.* median')" 0 2
	near "$(stealrun -k --dry-run "${SWEEP[@]}" job '{x}' '{y}' '{kind}' | paste -d ' ' - <(column rank <plan.tsv) | awk '
		{ cost = $2 * $2 * $3 * ($4 == "b" ? 3 : 1); total += cost; if ((load[$5] += cost) > most) most = load[$5] }
		END { print 8 * most / total }')" 1 0.02
}

@test "a log from another seed is refused, not misread" {
	needs stealrun
	sample_log --seed 5 >log
	run -1 schedplan group --fit log "${SWEEP[@]}" -k 8
	[[ $output == *"--seed options"*"should have"* ]]
	run -0 schedplan group --fit log "${SWEEP[@]}" --seed 5 -k 8
}

@test "the reader of chunk maps takes what split and group write" {
	schedplan split 10 -o split.tsv <<<$'speed,capacity\n1,\n1,0\n4,'
	[ "$(unit plan/chunks split.tsv 10 3)" = "0:0+2;2:2+8;" ]
	[ "$(unit plan/chunks split.tsv 10 4 counts)" = "2;0;8;0;" ]
	schedplan group -k 2 -o group.tsv <<<$'cost\n1\n1\n3\n1'
	[ "$(unit plan/chunks group.tsv 4 2)" = "1:0+2;0:2+1;1:3+1;" ]
	run -1 unit plan/chunks group.tsv 4 2 counts
	[[ $output == *"one range"* ]]
}

@test "a chunk map for another run, or with a hole or an overlap, is refused" {
	run -1 unit plan/chunks - 5 2 <<<$'rank,offset,count\n0,0,4'
	[ "$output" = "stdin: the plan is for 4 items, but this run has 5" ]
	run -1 unit plan/chunks - 2 2 <<<$'task,rank\n1,0\n2,2'
	[ "$output" = "stdin:3: the plan gives work to rank 2, but this run has 2 ranks" ]
	run -1 unit plan/chunks - 3 2 <<<$'task,rank\n1,0\n3,1'
	[[ $output == *"task 2 (offset 1) is given to no rank" ]]
	run -1 unit plan/chunks - 3 2 <<<$'rank,offset,count\n0,0,2\n1,1,2'
	[[ $output == *"task 2 (offset 1) is planned twice" ]]
}

@test "predict gives the published figures" {
	schedplan predict farm --set task=0.5 --set overhead=313 -k 25 >farm.tsv
	near "$(column speedup <farm.tsv)" 6.05 0.005
	near "$(column break_even_s <farm.tsv)" 0.06521 0.00001
	near "$(schedplan predict mesh -k 128 | column time_s)" 1.42 0.005
	[ "$(schedplan predict | column workers | tail -1)" = 1024 ]
}

@test "pictures are well-formed, and a worker's name stays text" {
	printf 'name,speed\n<a>&b,1\n' | schedplan split 5 --svg split.svg
	grep -qF '&#60;a&#62;&#38;b' split.svg
	schedplan split 1e6 -k 5000 --svg many.svg >/dev/null
	[ "$(grep -c '<rect' many.svg)" -lt 400 ]
	schedplan predict --svg predict.svg
	needs rsvg-convert
	for picture in *.svg; do rsvg-convert "$picture" -o picture.png; done
}

@test "options and operands that do not belong are usage errors" {
	run -2 schedplan split 5 -k 2 --contiguous
	[[ $output == *"--contiguous is an option of group"* ]]
	run -2 schedplan split 5 workers.csv -k 2
	run -2 schedplan split 5 -k 2,3
	run -2 schedplan split 5 -k 0
	run -2 schedplan group - -
	run -2 schedplan split 5 -k 2 -o both --svg both
	run -2 schedplan group --fit log -k 2
	run -2 schedplan rebalance --from old graph -k 2
	run -2 schedplan splat 5 -k 2
}
