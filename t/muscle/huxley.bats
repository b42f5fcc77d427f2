#!/usr/bin/env bats
load ../common

STRESS0=0.44102634 STIFFNESS0=62.196023

# relative STRESS STIFFNESS: the last row of $output has these shares of the isometric values.
relative() {
	near "$(column stress <<<"$output" | awk "END { print \$1 / $STRESS0 }")" "$1" 1e-3
	near "$(column stiffness <<<"$output" | awk "END { print \$1 / $STIFFNESS0 }")" "$2" 1e-3
}

huxley() {
	huxley-gpu --quiet "$@"
}

wave() {
	awk 'BEGIN { print "t activation stretch"; for (i = 1; i <= 60; i++) print i / 500, (i < 40), 1 + 0.02 * sin(i / 6) }'
}

models() {
	awk 'BEGIN { print "f1 z"; for (i = 0; i < 70; i++) print 20 + i, 1 + i % 3 }'
}

@test "the strips agree with brute force, their tangent with differences, and they drop no bridge" {
	unit muscle/bridges
	SCALEUTILS_ISA=v1 unit muscle/bridges
}

@test "the isometric rise follows its closed form, in one step or many" {
	while read -r t activation stress stiffness; do
		for dt in 0.001 1; do
			run -0 huxley --protocol "isometric:activation=$activation" --duration "$t" --dt $dt --last
			relative "$stress" "$stiffness"
		done
	done <<-EOF
		0.005 1 0.161106 0.122161
		0.05 1 0.790230 0.650882
		0.5 1 0.997184 0.962477
		0.1 0.25 0.458126 0.370892
	EOF
}

@test "steady sliding follows its closed form, at short steps and long" {
	while read -r reaches_per_s z stress stiffness; do
		velocity=$(awk "BEGIN { printf \"%.9f\", $reaches_per_s * 15.6 / 1100 }")
		for dt in 0.001 0.25; do
			run -0 huxley --protocol "force-velocity:from=$velocity,points=1" --set "z=$z" --dt $dt
			relative "$stress" "$stiffness"
		done
	done <<-EOF
		2 1 0.924768 0.970483
		5 1 0.812141 0.916590
		10 1 0.646581 0.805276
		25 1 0.366033 0.560499
		50 1 0.177095 0.389186
		100 1 0.014014 0.272561
		-2 1 1.324953 0.930299
		-10 1 2.511683 1.078553
		-50 1 4.356426 0.990332
		-10 4 1.116082 0.664530
	EOF
}

@test "the force-length curve scales the steady stress, and may be a table or off" {
	steady=(--protocol isometric:stretch=1.32 --duration 1000 --dt 1000 --last)
	run -0 huxley "${steady[@]}"
	relative 0.5 0.5
	run -0 huxley "${steady[@]}" --force-length off
	relative 1 1
	printf 'stretch,G\n0.5,0\n1,1\n1.4,0\n' >overlap.csv
	run -0 huxley "${steady[@]}" --force-length overlap.csv
	relative 0.2 0.2
}

@test "ATP use and the distribution have their isometric values" {
	run -0 huxley --protocol isometric --duration 1000 --dt 1000 --atp --distribution n.tsv
	near "$(column atp <<<"$output")" 4.061914 1e-4
	near "$(column n <n.tsv | tail -1)" 0.812383 1e-5
	near "$(column x <n.tsv | tail -1)" 15.6 1e-5
}

@test "Huxley's rates as a table, short or long, give what the parameters give" {
	printf 'x f g\n0 0 208\n0 0 0\n15.6 43.3 10\n15.6 0 40\n31.2 0 80\n' >short.tsv
	awk 'NR == 4 { for (i = 1; i < 50; i++) print i * 0.312, i * 0.866, i * 0.2 } 1' short.tsv >long.tsv
	for table in short.tsv long.tsv; do
		run -0 huxley --rates $table --protocol force-velocity:from=-0.14181818,points=1
		relative 1.116082 0.664530
	done
	run -1 huxley --rates short.tsv --set g1=3 --protocol twitch
	[[ $output == *"g1 cannot be set"* ]]
}

@test "rates that start below zero and have no jump reach their own steady state" {
	printf 'x f g\n-5 0 0\n5 100 100\n15 0 0\n' >tent.tsv
	run -0 huxley --rates tent.tsv --protocol isometric --duration 100 --dt 1 --last
	near "$(column stress <<<"$output")" "$(awk 'BEGIN { print 0.58 / 130 * 0.5 * 100 }')" 1e-5
}

@test "an instant release takes off stiffness times its size" {
	run -0 huxley <<<$'t activation stretch\n1000 1 1\n1000 1 0.998'
	relative "$(awk "BEGIN { print 1 - 0.002 * $STIFFNESS0 / $STRESS0 }")" 1
}

@test "a twitch rises and falls, and a release dips and recovers" {
	huxley --protocol twitch | awk '$4 > peak + 0 && NR > 1 { peak = $4; at = $1 } END { exit !(at > 0.04 && at < 0.1 && $4 < peak / 10) }'
	huxley --protocol release | awk '$1 == 0.301 { dip = $4 } END { exit !(dip > 0 && dip < 0.2 && $4 > 0.44 && $3 == 0.995) }'
}

@test "a load is lifted at the speed that the force-velocity curve gives, and replays as a history" {
	huxley --protocol load:stress=0.16143 --force-length off --duration 0.5 >lift.tsv
	near "$(awk '$1 == 0.4 { from = $3 } END { print (from - $3) / 0.1 * 1100 / 15.6 }' lift.tsv)" 25 0.02
	[ "$(huxley --force-length off lift.tsv | column stress)" = "$(column stress <lift.tsv)" ]
	run -0 huxley --protocol load:stress=1 --last
	[ "$(column stretch <<<"$output")" = 1 ]
}

@test "rows of parameters and mixed histories give what single runs give" {
	wave >wave.tsv
	printf 'model,g1\nslow,\nfast one,30\n' >two.csv
	huxley --models two.csv wave.tsv >both.tsv
	[ "$(grep '^fast one' both.tsv | cut -f 2-)" = "$(huxley --set g1=30 wave.tsv | tail -n +2)" ]
	awk 'NR == 1 { print "model", $0; next } { print "still", $1, 1, 1; print "slow", $0 }' wave.tsv >mixed.tsv
	[ "$(huxley mixed.tsv | grep ^slow)" = "$(grep ^slow both.tsv)" ]
	[ "$(huxley --stepwise mixed.tsv | sort)" = "$(huxley mixed.tsv | sort)" ]
	[ "$(huxley --every 25 wave.tsv | column t | xargs)" = '0.05 0.1 0.12' ]
}

@test "trials leave no trace" {
	wave >wave.tsv
	awk 'NR == 1 { print $0, "trial"; next } { print $1, 0.5, 0.9, 1; print $1, $2, $3 + 1e-4, 1; print $0, 0 }' wave.tsv >tried.tsv
	[ "$(huxley tried.tsv | awk 'NR % 3 == 1' | cut -f 1-3)" = "$(huxley wave.tsv)" ]
}

@test "another solver can drive it through a pipe" {
	run -0 timeout 20 "$TOP/examples/muscle/spring.sh"
	near "$(column stretch <<<"$output" | tail -1)" 0.96 0.02
}

@test "threads, instruction sets and the GPU's code give the same bytes" {
	wave >wave.tsv
	models >models.tsv
	job=(--quiet --models models.tsv --atp --every 7 wave.tsv)
	huxley-gpu "${job[@]}" -j 1 --distribution n.tsv >one.tsv
	huxley-gpu "${job[@]}" -j 3 | cmp - one.tsv
	grep -qw avx2 /proc/cpuinfo || skip 'this CPU has no fused multiply-add'
	SCALEUTILS_ISA=v3 huxley-gpu "${job[@]}" | cmp - one.tsv
	shim huxley-gpu "${job[@]}" --device gpu --distribution gpu.tsv | cmp - one.tsv
	cmp n.tsv gpu.tsv
}

@test "ranks give the same bytes, by themselves, with a GPU among them, or by schedplan's plan" {
	needs MPI
	wave >wave.tsv
	models >models.tsv
	job=(--quiet --models models.tsv --every 7 wave.tsv)
	huxley-gpu "${job[@]}" --distribution n.tsv >one.tsv
	ranks 3 huxley-gpu "${job[@]}" --distribution three.tsv | cmp - one.tsv
	cmp n.tsv three.tsv
	ranks 1 "$BUILD/shim/huxley-gpu" "${job[@]}" --device gpu : -n 1 huxley-gpu "${job[@]}" --device cpu | cmp - one.tsv
	printf 'rank offset count\n1 0 9\n0 9 60\n1 69 1\n' >plan.tsv
	ranks 2 huxley-gpu "${job[@]}" --plan plan.tsv | cmp - one.tsv
	ranks 2 huxley-gpu --calibrate --device cpu -o workers.tsv
	schedplan split 70 workers.tsv >plan.tsv
	ranks 2 huxley-gpu "${job[@]}" --plan plan.tsv | cmp - one.tsv
}

@test "it says which device it took" {
	run -0 --separate-stderr huxley-gpu --protocol twitch --last
	# shellcheck disable=SC2154 # set by run
	[[ $stderr == 'huxley-gpu: using the CPU'* ]]
}

@test "bad histories are refused with their line, and leave no output" {
	while IFS='|' read -r rows message; do
		printf 't activation stretch\n%b\n' "$rows" >bad.tsv
		for mode in --atp --last; do
			run -1 huxley $mode -o out.tsv bad.tsv
			[[ $output == *"bad.tsv:$message"* && ! -e out.tsv ]]
		done
	done <<-'EOF'
		0.2 1 1\n0.1 1 1|3: time goes back
		0.1 50 1|2: activation 50
		0.1 1 0|2: stretch 0
		0.1 1 nan|2: column stretch
	EOF
}

@test "bad usage is named" {
	run -2 huxley --set f2=1 --protocol twitch
	run -2 huxley --protocol release:at=9
	run -2 huxley --protocol tetanus
	run -2 huxley --protocol twitch history.tsv
	run -2 huxley --stepwise --last <<<'t activation stretch'
}

@test "gaopt recovers rate constants from a trace" {
	run -0 --separate-stderr "$TOP/examples/muscle/fit-rates.sh"
	near "$(column attach <<<"$output")" 60 2
	near "$(column detach <<<"$output")" 15 1
}
