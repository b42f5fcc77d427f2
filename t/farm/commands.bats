#!/usr/bin/env bats
# shellcheck disable=SC2016,SC1083,SC2154,SC1003
load ../common

AWKWARD=(plain 'a b' "it's" '"' '$(touch made)' '`touch made`' '; touch made' '\' '*' $'two\nlines' '' 2 if EOF '1..3' -n)

# stays_text TEMPLATE: it must print "[value]" for every awkward value, under both shells.
stays_text() {
	for shell in "${@:2}" bash; do
		printf '%s\0' "${AWKWARD[@]}" | PARALLEL_SHELL=$shell stealrun -0 -k "$1" >got
		printf '[%s]\n' "${AWKWARD[@]}" | diff - got
	done
	[ ! -e made ]
}

@test "a value stays one piece of text in quotes, substitutions and here-documents" {
	stays_text 'printf "[%s]\n" {}' sh
	stays_text 'printf "%s\n" "[{}]"' sh
	stays_text "printf '%s\n' '[{}]'" sh
	stays_text "printf '%s' \$'[{}]\n'"
	stays_text 'printf "%s\n" "$(printf "[%s]" "{}")" # {}' sh
	stays_text 'x=`printf "[%s]" {}`; printf "%s\n" "$x"' sh
	stays_text 'printf "[%s]\n" "${unset:-{}}"' sh
	stays_text 'e=; printf "[%s]\n" "$e{}"' sh
	stays_text 'printf "[%s]\n" {}>&1' sh
	stays_text 'printf "%s\n" "[\{}]" | sed "1s/.//;1s/./[/"' sh
	stays_text $'cat <<EOF\n[{}]\nEOF' sh
	stays_text $'read -r x <<"EOF"\nit\'s\nEOF\nprintf "[%s]\\n" {}' sh
	stays_text 'x=$(case a in a) printf "[%s]" {} ;; esac); printf "%s\n" "$x"' sh
}

@test "a value in the first word names a program, and is not shell text" {
	run -1 --separate-stderr stealrun -k {} hello ::: echo 'touch made;'
	[ "$output" = hello ]
	[ ! -e made ]
}

@test "only integers pass into arithmetic, and the other tasks still run" {
	for template in 'echo $(({} * 2))' '((x = {} * 2)); echo $x' 'a[{}]=6; echo ${a[3]}'; do
		PARALLEL_SHELL=bash run -1 --separate-stderr stealrun "$template" ::: 'x[$(touch made)]' 3
		[ "$output" = 6 ]
		[[ $stderr == *"is not an integer"* ]]
	done
	[ ! -e made ]
}

@test "what is ambiguous or needs Perl is refused by name" {
	run -255 stealrun --sweep T=1,2 'echo ${T}'
	[[ $output == *'${T} is ambiguous'* ]]
	run -255 stealrun --sweep rho=1,2 echo {rh}
	[[ $output == *'did you mean {rho}?' ]]
	run -255 stealrun 'echo {= s/a/b/ =}' ::: a
	[[ $output == *Perl* ]]
	run -255 stealrun --sshlogin there echo ::: a
	[[ $output == *"--sshlogin: this option of GNU parallel's is not supported"* ]]
}

@test "commands give the same output and status with and without a shell" {
	printf 'echo script "$1"\n' >bare && chmod +x bare
	printf 'b\na\n' >in
	cat >commands <<-'END'
		echo a   'b  c' "d\"$WORD" e\ f ${WORD}x
		echo $((7 - -2 * (3 + 4) % 5)) $((-7 / 2)) $((010)) $((1 << 4)) $((2**3))
		echo $((1 / 0))
		echo -n a; echo 'a\tb'; echo -1
		printenv $TWO "$TWO"
		sort <in | tr a-z A-Z >out; cat out >>in2; cat in2; rm in2
		false && echo no | cat || echo yes; true || echo no && echo also
		ls missing 2>&1 >/dev/null | wc -l
		WORD=new printenv WORD; printenv WORD
		./bare x | cat
		no-such-program; echo next
		no-such-program
		echo a >missing/file || echo failed
		./in
		echo a >/dev/stdout; echo b >&2
		true | false
		sh -c 'kill -9 $$' && echo no
		echo a; fi
		echo a > 2>&1
		cd / && pwd
		echo i? ~ #
	END
	export WORD=w TWO='WORD TWO'
	for shell in sh bash; do
		while read -r command; do
			"$shell" -c "$command" </dev/null 2>/dev/null && echo 0 >&3 || echo $? >&3
		done <commands 3>statuses | cat >wanted
		PARALLEL_SHELL=$shell stealrun -j1 --joblog log <commands >got 2>/dev/null || true
		diff wanted got
		column Exitval <log | diff statuses -
	done
}

@test "simple commands start no shell" {
	printf '#!/bin/sh\necho shell\n' >dash && chmod +x dash
	PARALLEL_SHELL=$PWD/dash run -0 stealrun -k ::: 'echo $((6 * 7)) | cat' 'echo x >f && cat <f' 'echo *'
	[ "$output" = $'42\nx\nshell' ]
}

@test "redirections to named pipes do not hold up other tasks" {
	mkfifo pipe
	run -0 stealrun -j2 ::: 'cat <pipe' 'echo through >pipe'
	[ "$output" = through ]
}

@test "exported bash functions run, also in place of a program" {
	run -0 bash -c 'cat() { echo "function $1"; }; export -f cat; stealrun cat ::: x; :'
	[ "$output" = "function x" ]
}

@test "tasks get their number, slot, threads and GPU, and an empty stdin" {
	run -0 env -u OMP_NUM_THREADS stealrun -j1000% -k 'echo {#} $PARALLEL_SEQ $OMP_NUM_THREADS; cat' ::: $(seq "$(nproc --all)") <<<text
	[ "${lines[0]}" = "1 1 1" ]
	CUDA_VISIBLE_DEVICES=4,7 run -0 stealrun --gpus -k 'sleep 0.05; echo {%} $CUDA_VISIBLE_DEVICES' ::: a b
	[ "$output" = $'1 4\n2 7' ]
	CUDA_VISIBLE_DEVICES=4 run -255 stealrun --gpus -j2 true ::: a b
	[[ $output == *"only 1 devices"* ]]
}

@test "options act as GNU parallel's do" {
	needs parallel
	printf 'a b\nc\nd/e.f.g\nSTOP\nh\n' >in
	cat >cases <<-'END'
		-X -j2 echo 'p{}s' q :::: in
		-m -j2 echo 'p{}s' q :::: in
		-E STOP -I @ echo @ {} :::: in
		--plus echo {##} {..} {+.} {+/} :::: in
		-q printf '%s;{}\n' '$x' :::: in
		-N0 echo x ::: 1 2
		-v --tag echo {2} ::: a b ::: '' c
		--pipe -N2 --header : wc -c <in
		--trim l -C / 'echo "<"{2}{1}">"' ::: ' a / b '
		echo {3}{-2} ::: a b ::: ::: c
		-j1 --halt soon,fail=2 'echo {}; exit {}' ::: 3 0 4 5
		-j1 --halt now,success=1 'echo {}; exit {}' ::: 3 0 4
	END
	while read -r arguments; do
		echo "$arguments"
		for tool in parallel stealrun; do
			HOME=$PWD bash -c "$tool -k $arguments; echo status \$?" </dev/null >"$tool.out" 2>/dev/null
		done
		diff parallel.out stealrun.out
	done <cases
}
