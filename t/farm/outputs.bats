#!/usr/bin/env bats
# shellcheck disable=SC2016,SC1083,SC2154
load ../common
load helpers

@test "-k keeps the order of more output than is held in memory" {
	task='[ {} != 1 ] || until [ -e 9 ]; do sleep 0.02; done; yes {} | head -c 6000000; touch {}'
	stealrun -k -j2 --sweep i=1:9:1 "$task" | uniq -c >counts
	seq 9 | sed 's/^/3000000 /' | diff - counts
}

@test "--line-buffer prints whole tagged lines while the task runs" {
	stealrun --line-buffer --tag 'echo one; until [ -s out ]; do sleep 0.02; done; printf two # {}' ::: a >out
	[ "$(cat out)" = $'a\tone\na\ttwo' ]
}

@test "--results keeps every value inside its folder" {
	run -0 stealrun --results r --header : 'echo {b}; echo e >&2' ::: b .. x/y ::: a 1
	[ -z "$output" ]
	[ "$(cat 'r/a/1/b/\../stdout' 'r/a/1/b/x\_y/'{stdout,stderr,seq})" = $'..\nx/y\ne\n2' ]
}

@test "--collect gives one header, and adds the columns that are missing" {
	run -0 stealrun -k --collect --sweep T=1,2 --sweep 'n=a b' 'printf "T,t\n{T},0\n{T},5\n"'
	[ "$output" = $'n\tT\tt\na b\t1\t0\na b\t1\t5\na b\t2\t0\na b\t2\t5' ]
}

@test "--collect leaves out, and counts as failed, what does not fit the table" {
	run -3 --separate-stderr stealrun -j1 --collect 'printf {}' ::: 'x\n1\n' 'y\n2\n' '42\n' 'x\n3\n%z' ''
	[ "$output" = $'arg1\tx\nx\\n1\\n\t1' ]
	[[ $stderr == *"its columns are"*"starts with numbers"* ]]
}

@test "only the last try counts, and the status is the number of failures" {
	run -1 stealrun --retries 3 --joblog log 'echo >>{}; wc -l <{}; [ $(wc -l <{}) = {} ]' ::: 2 5
	[ "$(sort <<<"$output")" = $'2\n3' ]
	[ "$(wc -l <log)" = 3 ]
	run -101 stealrun --sweep i=1:300:1 false
}

@test "a full disk is a failure" {
	run -255 stealrun -o /dev/full echo ::: a
	run -255 stealrun --joblog /dev/full echo ::: a
	[[ $output == *"No space left"* ]]
}

@test "--stats, --timeline and --bar tell where the time goes" {
	run -0 stealrun -j1 --stats --bar --timeline t.svg sleep ::: 0.1 0.15
	[[ $output == *"2 tasks, 0 of them stolen"*"own work"*"stolen work"*communication*idle* ]]
	grep -q 'own work' t.svg
}

@test "a worker answers every task, in order with -k" {
	stealrun -k -j3 --worker --sweep a=1:20000:1 --sweep b=x cat | cmp - <(seq 20000 | sed 's/$/\tx/')
}

@test "with --collect, a worker reads and writes a header" {
	run -0 stealrun -k --worker --collect --sweep a=1,2 --sweep b=5 \
		'read -r first second; echo "$second,sum"; while read -r a b; do echo $b,$((a + b)); done'
	[ "$output" = $'a\tb\tsum\n1\t5\t6\n2\t5\t7' ]
}

@test "a row that starts with FAIL stays in the table, until --resume-failed replaces it" {
	worker='read -r _; printf "state\tj\n"; while read -r i; do printf "%s\t$i\n" "$(cat $i)"; done'
	echo FAIL >a && echo ok >b
	run -1 stealrun -k --worker --collect -o out --joblog log "$worker" ::: a b
	[ "$(column state <out | paste -s)" = $'FAIL\tok' ]
	echo mended >a
	run -0 stealrun -k --worker --collect -o out --joblog log --resume-failed "$worker" ::: a b
	[ "$(column state <out | paste -s)" = $'ok\tmended' ]
}

@test "a worker's FAIL or death fails that task alone, however many were sent ahead" {
	worker='while read -r i; do case $i in 700) echo FAIL odd ;; 900) kill -9 $$ ;; *) echo $i ;; esac; done'
	run -2 --separate-stderr stealrun -k --worker --joblog log --sweep i=1:1000:1 "$worker"
	seq 1000 | grep -vx '[79]00' | diff - <(echo "$output")
	[[ $stderr == *"FAIL odd"*'without answering "900"'* ]]
}

@test "a worker that dies or hangs is restarted, within --retries" {
	worker='while read -r i; do mkdir $i 2>/dev/null && { [ $i = a ] && exit 1; sleep 30; }; echo $i; done'
	run -0 stealrun -k --worker --retries 2 --timeout 0.3 "$worker" ::: a b
	[ "$output" = $'a\nb' ]
}

@test "a worker that buffers its output is named as such, and still gets through" {
	run -0 --separate-stderr stealrun -k --worker --sweep i=1:3000:1 'sed s/^/x/ | tr x y'
	seq 3000 | sed s/^/y/ | diff - <(echo "$output")
	[[ $stderr == *"buffers its output"* ]]
}

@test "a worker that prints too many lines stops the run" {
	run -255 stealrun -j1 --worker 'while read -r i; do printf "a\nb\n"; done' ::: 1 2
	[[ $output == *"more lines than it was given"* ]]
}
