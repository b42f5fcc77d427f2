#!/usr/bin/env bats
load ../common

# tasks DEPTH ARG...: the results of all tasks.
tasks() {
	local t
	for ((t = 0; t < 1 << $1; t++)); do langford "${@:2}" --task "$t/$1"; done
}

@test "the counts are those of OEIS A014552" {
	for pair in 1:0 2:0 3:1 4:1 5:0 7:26 8:150 9:0 11:17792 12:108144 30:0; do
		run -0 langford "${pair%:*}"
		[ "$output" = "${pair#*:}" ]
	done
}

@test "every instruction set sums exactly, at every size of term" {
	for isa in v1 v3 v4; do
		SCALEUTILS_ISA=$isa langford 7 >/dev/null 2>&1 || [ "$isa" = v1 ] || continue
		SCALEUTILS_ISA=$isa unit langford/sums
	done
}

@test "threads do not change a share" {
	[ "$(langford 12 --task 5/3 -j1)" = "$(langford 12 --task 5/3 -j3)" ]
}

@test "shares stay what stored results took them to be" {
	[ "$(langford 12 --task 5/3 | column share)" = 4758042574848 ]
	[ "$(langford 28 --task 123456789012/38 | column share)" = 139497373998214194815188336640 ]
}

@test "a raw sum is the sum of the task's own terms" {
	[ "$(tasks 4 7 --raw | grep -v raw_sum | cut -f4 | head -4 | xargs)" = "1449984 -708608 -708608 180224" ]
}

@test "other differences are counted, with or without mirror images" {
	[ "$(langford --differences 1:9)" = 1328 ]
	[ "$(langford --differences '4, 3,1,2' --mirrors)" = 6 ]
	[ "$(langford --differences 1,2,9)" = 0 ]
}

@test "a pairing that is its own mirror image counts once" {
	[ "$(langford --differences 1)" = 1 ]
	[ "$(langford --differences 1,3,5 --list | grep -c '5 3 1 1 3 5')" = 1 ]
}

@test "there are as many lines in a list as the count says" {
	for set in 2:8 1:8 1,3,5,7,9 1,3,5,7,9,11 1,2,3,4,9 2,3,5:8,10 2:6; do
		for mirrors in --quiet --mirrors; do
			langford --differences $set $mirrors --list >list
			[ "$(sort -u list | wc -l)" = "$(langford --differences $set $mirrors)" ]
			[ -z "$(sort list | uniq -d)" ]
		done
	done
}

@test "k numbers lie between the two k's of a listed pairing" {
	langford --list 8 >list
	langford --list 32 | head -3 >>list
	awk '{ split("", at); for (i = 1; i <= NF; i++) if (!($i in at)) at[$i] = i; else if (i - at[$i] != $i + 1) exit 1 }
		END { if (NR != 153) exit 1 }' list
}

@test "tasks merge in any order, from several files, to the count" {
	tasks 5 11 >all
	grep -v share all | sort -k4 | split -l 20 - part.
	sed -i '1i differences\ttask\tdepth\tshare' part.*
	[ "$(langford --merge <all)" = 17792 ]
	[ "$(langford --merge --mirrors part.*)" = 35584 ]
}

@test "tasks of a problem that parity forbids merge to 0" {
	[ "$(tasks 2 9 | langford --merge)" = 0 ]
}

@test "missing tasks are named" {
	tasks 3 8 | awk '$2 != 0 && $2 != 5 && $2 != 6' >some
	run -1 langford --merge some -o count
	[ "$output" = "langford: missing 3 of 8 tasks: 0, 5 to 6" ]
	[ ! -e count ]
}

@test "doubled, foreign, damaged and raw results are refused" {
	tasks 2 8 >all
	run -1 langford --merge all <(langford 8 --task 3/2)
	[[ $output == *"task 3 is there twice" ]]
	run -1 langford --merge all <(langford 7 --task 3/2)
	[[ $output == *":2: this task has differences 2:8 and depth 2, but the first had 2:9 and 2" ]]
	run -1 langford --merge <(sed '$s/.$//' all)
	[[ $output == *"a result is damaged" ]]
	run -1 langford --merge <(sed '$s/[^\t]*$/1.5E+6/' all)
	[[ $output == *"not a whole number with all its digits" ]]
	run -1 langford --merge <(tasks 2 8 --raw)
	[[ $output == *share* ]]
	run -1 langford --merge <(head -1 all)
	[[ $output == *"no tasks"* ]]
}

@test "bad usage is refused at once" {
	for arguments in '' 33 0 '7 8' '8 --task 4/2' '8 --task 1/17' '8 --task 3' '8 --list --merge' '8 --raw' \
		'--differences 1,1' '--differences 0:3' '--differences 1,x' '--differences 1:33' '3 --differences 1:4'; do
		# shellcheck disable=SC2086
		run -2 langford $arguments
	done
}

@test "the batch script counts over ranks, and again from its log" {
	needs MPI
	for _ in first second; do
		SLURM_NTASKS=2 run -0 "$TOP/examples/langford/count.sbatch" 11 4
		[ "${lines[-1]}" = 17792 ]
	done
}
