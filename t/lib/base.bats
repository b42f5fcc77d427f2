#!/usr/bin/env bats
load ../common

columns() {
	unit lib/columns "$@"
}

@test "maps, numbers, random streams and packing keep their contracts" {
	run -0 unit lib/basics
}

@test "a damaged or truncated record is always noticed" {
	run -0 unit lib/records
}

@test "an option is never abbreviated, and the nearest is suggested" {
	run -2 columns --row 1
	[ "$output" = "columns: unknown option --row; did you mean --rows?" ]
	run -2 columns --set gian=2
	[[ $output == *"did you mean gain?" ]]
}

@test "a bad, missing or needless value is refused with the option's name" {
	run -2 columns -n 0
	[ "$output" = "columns: -n: must be at least 1" ]
	run -2 columns --lines=x
	[ "$output" = 'columns: --lines: "x" is not a whole number' ]
	run -2 columns --rows
	[ "$output" = "columns: --rows needs a value: N" ]
	run -2 columns --any=1
	run -2 columns one two
}

@test "a config file gives options, and the command line wins" {
	printf '\xef\xbb\xbf# settings\r\n\r\nrows = 1  # few\r\n--set "gain=2"\r\nany = no\r\n' >conf
	run -0 columns --config conf <<<$'t,V\n0,1\n1,2'
	[ "$output" = "0 2" ]
	run -0 columns -n 2 --config conf <<<$'t,V\n0,1\n1,2'
	[ "$output" = $'0 2\n1 4' ]
	echo 'rws = 1' >>conf
	run -2 columns --config conf
	[ "$output" = "columns: conf:6: unknown option rws; did you mean rows?" ]
}

@test "a failed run leaves the old result, and no other file" {
	mkdir out && echo old >out/result
	run -1 columns -o out/result <<<$'t,V\n0,1\n1,x'
	[ "$(ls -A out)" = result ]
	[ "$(cat out/result)" = old ]
}

@test "a terminated run leaves no file" {
	mkdir out && mkfifo rows
	"$BUILD/t/unit/lib/columns" -o out/result rows 3>&- &
	until [ -n "$(ls -A out)" ]; do sleep 0.02; done
	kill $!
	wait $! || true
	[ -z "$(ls -A out)" ]
}

@test "an input is never overwritten, even through a link" {
	printf 't,V\n0,1\n' >in.csv && ln -s in.csv link
	run -1 columns in.csv -o link
	[[ $output == *"both an input and an output"* ]]
	run -1 columns -o link <in.csv
	[ "$(cat in.csv)" = $'t,V\n0,1' ]
}

@test "an output keeps its link and its mode, and is gzipped by name" {
	echo old >real.gz && chmod 640 real.gz && ln -s real.gz link.gz
	columns -o link.gz <<<$'t,V\n0,1'
	[ "$(zcat real.gz)" = "0 1" ]
	[ "$(stat -c %a real.gz)" = 640 ]
}

@test "a full disk is an error" {
	run -1 columns -o /dev/full <<<$'t,V\n0,1'
	[ "$output" = "columns: /dev/full: No space left on device" ]
}

@test "ranks agree on collectives" {
	needs MPI
	run -0 ranks 3 "$BUILD/t/unit/lib/collectives"
	[ "$output" = "last is 2, aab" ]
}

@test "ranks that all fail say so once" {
	needs MPI
	run -1 --separate-stderr ranks 3 "$BUILD/t/unit/lib/collectives" 0 1 2
	# shellcheck disable=SC2154 # set by run
	[ "$stderr" = "collectives: rank 0 fails" ]
}

@test "one rank that fails ends the job" {
	needs MPI
	run ! ranks 3 "$BUILD/t/unit/lib/collectives" 1
	[[ $output == *"rank 1 fails"* ]]
}

@test "tasks that MPI has not joined refuse to each do all the work" {
	SLURM_STEP_NUM_TASKS=4 run -1 unit lib/collectives
	[[ $output == *"each would do all the work"* ]]
}
