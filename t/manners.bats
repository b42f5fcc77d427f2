#!/usr/bin/env bats
# What every tool promises, whatever its subject.
load common

tools() {
	if [ -n "${TOOLS+set}" ]; then echo "$TOOLS"; else ls "$TOP/bin"; fi
}

# The literal displays of a page's EXAMPLES section, as one script.
examples_of() {
	sed -n '/^\.Sh EXAMPLES/,/^\.Sh [^E]/p' "$TOP/man/$1.1" |
		sed -n '/^\.Bd -literal/,/^\.Ed/{/^\.[BE]d/d;s/\\&//g;s/\\(aq/'"'"'/g;s/\\-/-/g;s/\\e/\\/g;p;}'
}

@test "every tool answers --help and --version on stdout" {
	for tool in $(tools); do
		run -0 --separate-stderr "$tool" --help
		[[ ${lines[0]} == "usage: $tool"* ]]
		run -0 --separate-stderr "$tool" --version
		[[ $output == "$tool (scaleutils) "* ]]
	done
}

@test "every tool refuses an unknown option by name" {
	for tool in $(tools); do
		# stealrun keeps GNU parallel's status for bad usage.
		run "-$([ "$tool" = stealrun ] && echo 255 || echo 2)" "$tool" --no-such-option
		[[ $output == "$tool: "*--no-such-option* ]]
	done
}

@test "every tool fails on a full disk" {
	for tool in $(tools); do
		run "-$([ "$tool" = stealrun ] && echo 255 || echo 1)" sh -c "$tool --help >/dev/full"
		[[ $output == *"No space left on device"* ]]
	done
}

@test "every tool has a clean manual page with its options, limits and examples" {
	for tool in $(tools); do
		mandoc -Tlint -Wwarning "$BUILD/man/$tool.1"
		for wanted in 'Fl -version' '^\.Sh LIMITS' '^\.Sh EXIT STATUS' '^\.Sh EXAMPLES'; do
			grep -q "$wanted" "$BUILD/man/$tool.1" || { echo "$tool.1 lacks $wanted" && false; }
		done
	done
}

@test "every tool completes its options in bash" {
	# shellcheck source=../lib/base/completion.bash
	. "$TOP/lib/base/completion.bash"
	for tool in $(tools); do
		_scaleutils "$tool" --vers "$tool"
		[ "${COMPREPLY[*]}" = --version ]
	done
}

@test "the examples in every manual page run" {
	mkdir launcher
	printf '#!/bin/sh\nexec "%s" "$@"\n' "$(command -v "$MPIEXEC")" >launcher/mpiexec
	# Without MPI, an example's ranks become one.
	grep -q ' 1$' "$BUILD/have/mpi.h" || printf '#!/bin/sh\nshift 2\nexec "$@"\n' >launcher/mpiexec
	chmod +x launcher/mpiexec
	for tool in $(tools); do
		mkdir "$tool"
		ln -s "$TOP/examples" "$tool/examples"
		examples_of "$tool" >"$tool.sh"
		grep -q "$tool" "$tool.sh"
		echo "$tool:"
		PATH=$PWD/launcher:$PATH env -C "$tool" bash -e "../$tool.sh" >/dev/null
	done
}
