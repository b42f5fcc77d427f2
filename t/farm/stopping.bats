#!/usr/bin/env bats
# shellcheck disable=SC2016,SC1083
load ../common
load helpers

@test "a timeout kills a task's whole family, and is logged as GNU parallel logs it" {
	make_family
	run -1 stealrun --timeout 0.4 --joblog log ./family ::: a
	[ "$(tail -1 log | cut -f7,8)" = $'-1\t15' ]
	has_lines 2 pids
	eventually none_alive pids
}

@test "no process is left after INT, TERM or KILL" {
	make_family
	for ending in INT:130 TERM:255 KILL:137; do
		rm -f pids
		stealrun -j2 --joblog log ./family ::: a b c 3>&- &
		eventually has_lines 8 pids
		kill "-${ending%:*}" $!
		ends_with "${ending#*:}" $!
		eventually none_alive pids
		[ "$(wc -l <log)" = 1 ]
	done
}

@test "USR1 and HUP let running tasks finish, and start no more" {
	for ending in USR1:102 HUP:0; do
		env --default-signal=HUP stealrun -j1 "kill -${ending%:*} \$PARALLEL_PID; sleep 0.05; echo {}" ::: a b >out &
		ends_with "${ending#*:}" $!
		[ "$(cat out)" = a ]
	done
}

@test "Ctrl-Z suspends the tasks too" {
	is_stopped() { [[ $(ps -o stat= -p "$(cat pid)") == T* ]]; }
	env --default-signal=TSTP stealrun 'echo $$ >pid; exec sleep 0.5 # {}' ::: a 3>&- &
	eventually has_lines 1 pid
	kill -TSTP $!
	eventually is_stopped
	eventually grep -q '^State:.T' /proc/$!/status
	kill -CONT $!
	ends_with 0 $!
}

@test "--deadline starts nothing that would not finish, and ends what does not" {
	run -102 stealrun -j1 --deadline 0.7 --joblog log 'sleep 0.4; touch {}' ::: a b
	[ ! -e b ]
	run -102 stealrun --deadline 0.1 -o out sleep ::: 30
	[ ! -e out ]
}

@test "after kill -9, resuming puts each task's output in the file exactly once" {
	task='[ {} != 150 ] || ! mkdir once 2>/dev/null || kill -9 $PARALLEL_PID; printf "x\n{}\n"'
	for how in '--joblog log --resume' '--checkpoint saved' '--checkpoint saved --joblog log'; do
		rm -rf once log saved out
		read -ra options <<<"-k -o out --collect --sweep i=1:200:1 $how"
		run -137 stealrun "${options[@]}" "$task"
		printf 'torn' >>out
		[ ! -e log ] || printf '151\t:\t17' >>log
		run -0 stealrun "${options[@]}" "$task"
		{ echo $'i\tx' && seq 200 | sed 's/.*/&\t&/'; } | diff - out
		[ ! -e log ] || column Seq <log | diff <(seq 200) -
	done
}

@test "a checkpoint is small, remembers failures, and refuses other inputs" {
	run -102 stealrun -j1 --checkpoint saved --deadline 0.3 --sweep i=1:500000000:1 --worker cat -o out
	[ "$(wc -c <saved)" -lt 200 ]
	run -255 stealrun --checkpoint saved --sweep i=0:500000000:1 --worker cat
	[[ $output == *"another command or other inputs"* ]]
	run -1 stealrun --checkpoint second 'echo {}; exit {}' ::: 0 1
	run -1 stealrun --checkpoint second 'echo {}; exit {}' ::: 0 1
	[ -z "$output" ]
}

@test "--resume-failed replaces what failed tasks printed" {
	run -2 stealrun -k -o out --joblog log 'echo {}; [ -e ok -o {} = b ]' ::: a b c
	touch ok
	run -0 stealrun -k -o out --joblog log --resume-failed 'echo {}; [ -e ok -o {} = b ]' ::: a b c
	run -0 stealrun -k -o out --joblog log --resume 'echo {}; [ -e ok -o {} = b ]' ::: a b c d
	[ "$(paste -s out)" = $'b\ta\tc\td' ]
}

@test "resuming is refused, and nothing is touched, when a logged command differs" {
	stealrun -o out --joblog log $'echo {%}\techo\necho {}' ::: a b
	cat out log >before
	run -255 stealrun -o out --joblog log --resume $'echo {%}\techo\necho {}' ::: a c
	[[ $output == *"cannot resume: task 2 was"* ]]
	run -255 stealrun -o out --joblog log --resume $'echo {%}\techo\necho {}' ::: a
	run -0 stealrun -o out --joblog log --resume $'echo {%}\techo\necho {}' ::: a b
	cat out log | cmp - before
}
