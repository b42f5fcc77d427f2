#!/usr/bin/env bats
# shellcheck disable=SC2016,SC1083,SC2094
load ../common
load helpers

values() {
	stealrun -k --sweep "x=$1" echo | paste -sd' '
}

@test "a sweep's values are exact decimals, with the last included" {
	[ "$(values 0:0.3:0.1)" = "0 0.1 0.2 0.3" ]
	[ "$(values 1:-1.1:-0.5)" = "1 0.5 0 -0.5 -1" ]
	[ "$(values 1e-3:1:x10)" = "0.001 0.01 0.1 1" ]
	[ "$(values 1:0.1:x0.5)" = "1 0.5 0.25 0.125" ]
	[ "$(values 1e-30:2e-30:5e-31)" = "1e-30 15e-31 2e-30" ]
	[ "$(values 'a, b c,1.50')" = "a b c 1.50" ]
	run -0 stealrun -k --sweep T=0:12:0.5 --sweep A=50:300:10 echo {T} {A}
	[ "${#lines[@]} ${lines[1]} ${lines[649]}" = "650 0 60 12 300" ]
}

@test "a bad axis is refused with its cause" {
	for pair in 'x=1:5/needs a step' 'x=1:5:0/step is 0' 'x=5:1:1/leads away' 'x=0:1:x2/through 0' \
		'x=0:1:0,5/decimal mark' '1:2:1/starts with a name' 'x=1:2:a/three numbers'; do
		run -255 stealrun --sweep "${pair%/*}" echo
		[[ $output == *"${pair#*/}"* ]]
	done
}

@test "half a billion points start at once" {
	run -0 --separate-stderr stealrun -j1 --halt now,success=2 --sweep a=1:1000:1 --sweep b=1:1000:1 --sweep c=1:500:1 echo
	[ "$output" = $'1 1 1\n1 1 2' ]
}

@test "a sample has one point in each stratum of each axis, and depends on the seed alone" {
	sample() { stealrun -k --sample 50 --sweep a=0:499:1 --sweep b=0:49:1 "$@" 'echo $(({a} / 10)) {b}'; }
	sample >first
	cut -d' ' -f1 first | sort -n | diff <(seq 0 49) -
	cut -d' ' -f2 first | sort -n | diff <(seq 0 49) -
	[ "$(awk '$1 == $2' first | wc -l)" -lt 8 ]
	sample -j3 | cmp - first
	run -1 cmp -s first <(sample --seed 2)
}

@test "a table gives values by column name, as a spreadsheet saves it" {
	printf '\xef\xbb\xbfName;Rho\r\n"a;b";1,5\r\n\r\nc;2\r\n' >t.csv
	run -0 stealrun -k --table t.csv --sweep k=7,8 echo {rho} {Name} {k}
	[ "$output" = $'1.5 a;b 7\n1.5 a;b 8\n2 c 7\n2 c 8' ]
	[ "$(stealrun --table - echo {devices} <<<$'n\tdevices\n2\t0,1')" = 0,1 ]
}

@test "names stay in place after columns of unequal number" {
	run -0 stealrun -k --colsep , --sweep k=9 echo {1} {k} ::: a,b c
	[ "$output" = $'a 9\nc 9' ]
}

@test "tasks start and report while stdin is still open" {
	{
		echo first
		eventually has_lines 1 out
		printf 'sec'
		sleep 0.05
		echo ond
	} | stealrun echo >out
	[ "$(cat out)" = $'first\nsecond' ]
}

@test "--pipe cuts at line ends, the same from a file and from a pipe" {
	seq 100000 >in
	seq 100000 | stealrun -k --pipe --block 100k cat | cmp - in
	seq 100000 | stealrun -k --pipe --block 100k wc -c >piped
	stealrun -k --pipe --block 100k -a in wc -c | cmp - piped
	[ "$(wc -l <piped)" = 6 ]
	run -0 stealrun -k --pipe --block 200k -a in head -1
	[ "${lines[0]}" = 1 ]
}

@test "-X keeps commands within what the system takes" {
	seq 100000 | stealrun -k -j2 -X 'printf "%s\n" {}' | cmp - <(seq 100000)
}

@test "a NUL in a value is refused, and an input is never the output" {
	run -255 stealrun echo < <(printf 'a\0b\n')
	[[ $output == *"give -0"* ]]
	echo a >in
	run -255 stealrun -a in -o in echo
	run -255 stealrun -a in --joblog in echo
	run -255 stealrun -a in -o in --joblog log echo
	[ "$(cat in)" = a ]
}
