#!/usr/bin/env bats
# shellcheck disable=SC2016
load helpers

# once OPTION...: the result of evaluating x = 2, without its header, id, status, x and seconds.
once() {
	gaopt --quiet --var x=2:2 "$@" | sed '1d; s/\t[^\t]*$//' | cut -f 4- | xargs
}

@test "values go by name or are appended, and a label stays text" {
	gaopt --var x=2:2 --var 'm=a b;$(touch hit)' -- sh -c 'echo "$1|$2" >named; echo 0' - '{m}' 'x={x}'
	gaopt --var x=2:2 --var 'm=a b;$(touch hit)' -- sh -c 'echo "$1|$2|$3" >appended; echo 0' - '{#}'
	[ "$(cat named appended)" = 'a b;$(touch hit)|x=2'$'\n''1|2|a b;$(touch hit)' ]
	[ ! -e hit ]
}

@test "results are read after chatter, over several lines, and as Fortran writes them" {
	[ "$(once --objectives 2 --constraints 1 -- printf 'step 1 of {x}\n1.5D+03, 2.5-103\r\n -1\n\n')" = "1500 2.5e-103 -1" ]
}

@test "a bad status, NaN, and too few or too many numbers are failures, with the reason" {
	while IFS='|' read -r command cause; do
		run -1 gaopt --var x=2:2 -- "$command # {x}"
		[[ $output == *"$cause"* ]] || { echo "$command: $output" && false; }
	done <<-'END'
		echo 1; exit 3|exited with status 3
		echo nan|not a finite number
		echo error 5|ends with 0 numbers
		echo 1; echo 2|ends with 2 numbers
		kill -9 $$|signal 9
	END
}

@test "if the whole first design fails, the run stops and shows the evaluator's stderr" {
	run -1 gaopt --var x=0:1 -j 1 --log log -- sh -c 'echo no licence >&2; exit 1'
	[[ $output == *"no licence"*"no evaluation has worked, of 20"* ]]
	gaopt --var x=0:1 --budget 3 --log log echo
	[ "$(column status <log | xargs)" = "ok ok ok" ]
}

@test "a failure is retried, and a timeout is recorded as one" {
	[ "$(once --retries 3 -- 'echo >>tries; [ $(wc -l <tries) = 3 ] && echo {x}')" = 2 ]
	gaopt --var n=1:2:int --timeout 1 -j 2 --log log -- '[ {n} = 1 ] || sleep 60; echo 5'
	[ "$(sed 1d log | cut -f 2-4 | sort | xargs)" = "ok 1 5 timeout 2 NaN" ]
}

@test "a table's last row gives the named columns, also from a worker" {
	[ "$(once --objective cost --constraint over -- printf 't,over,cost\n0,9,9\n1,-1,{x}\n')" = "2 -1" ]
	[ "$(once --objective y --worker 'read -r name; echo "y	$name"; while read -r x; do echo "7$x	$x"; done')" = 72 ]
}

@test "a table is scored against measurements by rmse, nse and kge" {
	printf 'y,t,z,note\n1,0.5,0,\nNA,1,1,lost\n4,1.5,2,\n7,2,3,\n' >measured.csv
	model=(-- printf 't z y\n0 0 0\n{x} 4 8\n')
	# The model gives y = 2, 6, 8 and z = 1, 2, 3, 4.
	read -r y z < <(once --observed measured.csv "${model[@]}")
	near "$y" 1.41421356 1e-8 && near "$z" 1 1e-12
	near "$(once --observed measured.csv --objective y --metric nse "${model[@]}")" 0.66666667 1e-8
	near "$(once --observed measured.csv --objective z --metric kge "${model[@]}")" 0.33333333 1e-8
	run -1 gaopt --var x=1:1 --observed measured.csv "${model[@]}"
	[[ $output == *"does not reach t = 1.5"* ]]
}

@test "measurements are matched by date, or in order" {
	printf 'day,q\n2020-01-03,5\n2020-01-01,1\n' >dated.csv
	[ "$(once --observed dated.csv -- printf 'day,q\n2020-01-01,4\n2020-01-02,{x}\n2020-01-03,8\n')" = 3 ]
	printf 'q\n1\n5\n' >plain.csv
	[ "$(once --observed plain.csv -- printf 'q\n{x}\n6\n')" = 1 ]
}

@test "each evaluation has a private copy, and only the best one's files are kept" {
	mkdir model
	echo 'size = {n}; keep {this}' >input.tpl
	echo original >model/input
	printf '#!/bin/sh\n[ ! -e out ] && cp input out && echo $(($(tr -dc 0-9 <input) %% 4))\n' >model/run
	chmod +x model/run
	gaopt --var n=5:9:int --copy model --template input.tpl -j 2 --log log -- ./run >best
	[ "$(cat log.runs/best/out)" = 'size = 8; keep {this}' ]
	[ "$(echo log.runs/*)" = "log.runs/$(column id <best) log.runs/best" ]
	[ "$(cat model/*ut)" = original ]
}

@test "the present folder can be the one that is copied" {
	echo 4 >value
	[ "$(once --copy . --log log -- 'cat value # {x}')" = 4 ]
	[ ! -e log.runs/best/log.runs ]
}

@test "a PEST template's fields keep their width, and the log holds what they held" {
	printf 'ptf ~\nA~  Rate  ~B~n~C~rate                 ~\n' >in.tpl
	gaopt --var rate=1:9 --var n=12:12:int --template in.tpl --budget 1 --log log -- cut -c 2-11 in >best
	[ "$(column rate <best)" = "$(column f1 <best)" ]
	[ "$(cat log.runs/best/in)" = "$(printf 'A%10sB 12C%23s' "$(column rate <best)" "$(column rate <best)")" ]
	run -1 gaopt --var rate=1:9 --var n=1:5000:int --template in.tpl true
	[[ $output == "gaopt: in.tpl:2: a field of 3 characters is too narrow"* ]]
}

@test "PEST instructions find their numbers, and never in a stale file" {
	mkdir model
	printf 'heads\nwell A 1.5\nwell B =2.5D0;3\n  4.5006.25   -7e0 x\n8 9\n' >model/source
	printf 'pif @\n@well@ @B@ @=@ !b! @;@ !c!\nl1 [d]3:7 [e]8:11\n& (f)15:16\nl1 w !g!\n' >out.ins
	pest=(--copy model --instructions out.ins)
	[ "$(once "${pest[@]}" --objectives 6 -- 'cp source out # {x}')" = "2.5 3 4.5 6.25 -7 9" ]
	[ "$(once "${pest[@]}" --objective e --constraint f -- 'cp source out # {x}')" = "6.25 -7" ]
	printf 'name,value\nG,11\nb,0.5\n' >measured.csv
	[ "$(once "${pest[@]}" --observed measured.csv -- 'cp source out # {x}')" = 2 ]
	cp model/source model/out
	run -1 gaopt --var x=2:2 "${pest[@]}" --objectives 6 true
	[[ $output == *"out: No such file"* ]]
}
