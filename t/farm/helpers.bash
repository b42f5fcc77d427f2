# eventually COMMAND...: wait up to ten seconds for it to succeed.
eventually() {
	local tries
	for ((tries = 0; tries < 500; tries++)); do
		"$@" && return
		sleep 0.02
	done
	echo "never: $*"
	false
}

has_lines() {
	[ -f "$2" ] && [ "$(wc -l <"$2")" -ge "$1" ]
}

# none_alive FILE: whether the processes whose ids it lists have all ended.
none_alive() {
	! ps -o stat= -p "$(paste -sd, "$1")" | grep -qv Z
}

# ends_with STATUS PID
ends_with() {
	local status=0
	wait "$2" || status=$?
	[ "$status" = "$1" ]
}

# Makes ./family, a task whose four processes note their ids in "pids": three ignore TERM, and two leave its session.
make_family() {
	cat >family <<-'END'
		#!/bin/sh
		member='trap "" TERM; echo $$ >>pids; exec sleep 30'
		sh -c "$member" &
		setsid sh -c "$member" >/dev/null 2>&1 &
		(setsid sh -c "$member" &)
		echo $$ >>pids
		wait
	END
	chmod +x family
}
