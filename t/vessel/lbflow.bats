#!/usr/bin/env bats
# shellcheck disable=SC2030,SC2031,SC2154 # each test has its own SMALL, and run sets stderr
load helpers

SLOW=("${PLASMA[@]}" --velocity 0.0133 --dx 0.125)
SMALL=(--stenosis '2,5,30,2,2' --tilt 20 --dx 0.19 --flow 0.1 --steps 60)

@test "a pipe has Poiseuille's pressure drop and wall shear" {
	lbflow --pipe 2,4 "${PLASMA[@]}" --velocity 0.133 --low-shear 2 >table
	within "$(cell inlet1 pressure_pa <table)" 11.4912 1
	within "$(cell outlet1 flow_ml_s <table)" 0.4178318 0.1
	within "$(cell wall wss_pa <table)" 1.4364 1
	[ "$(cell wall low_wss_share <table)" = 1.0000 ]
}

@test "pressures at both ends drive the flow of a duct, whatever their level" {
	lbflow --duct 1,1,1 --dx 0.05 "${PLASMA[@]}" --pressure 13001 --outlet 2:pressure=13000 >table
	within "$(cell outlet1 flow_ml_s <table)" 0.01301639 1
	near "$(cell wall pressure_pa <table)" 13000.5 0.06
}

@test "a flow drawn from the outlet is the same flow" {
	lbflow --pipe 2,4 --dx 0.125 "${PLASMA[@]}" --pressure 0 --outlet 2:flow=0.04178 >table
	within "$(cell inlet1 flow_ml_s <table)" 0.04178 0.3
	within "$(cell outlet1 pressure_pa <table)" -1.149 2
}

@test "open ends and flat caps are listed, at any angle" {
	tube -v turn=30 | lbflow --list >open
	tube -v turn=30 -v caps=1 | lbflow --list >capped
	[ "$(column kind <open | xargs)" = "open open" ]
	[ "$(cut -f 3- open)" = "$(cut -f 3- capped)" ]
	[ "$(column nx <capped | xargs)" = "-0.8660 0.8660" ]
	within "$(cell 2 area_mm2 <capped)" 3.1365 0.01
}

@test "an STL with holes, repeats and wrong winding gives the flow of a clean one" {
	tube -v turn=30 -v caps=1 >clean.stl
	tube -v turn=30 -v flaws=1 | sed 's/$/\r/' | gzip >flawed.stl.gz
	lbflow clean.stl "${SLOW[@]}" >clean
	run -0 --separate-stderr lbflow flawed.stl.gz "${SLOW[@]}"
	[[ $stderr == *"closed 4 holes"* ]]
	within "$(cell wall wss_pa <clean)" 0.14364 3
	within "$(cell wall wss_pa <<<"$output")" "$(cell wall wss_pa <clean)" 0.1
}

@test "planes and discs cut a closed surface" {
	tube -v turn=90 -v caps=1 >tube.stl
	lbflow tube.stl --inlet y=3.5 --outlet 0,0.5,0,0,1,0,1.5 "${SLOW[@]}" -o flow.nrrd --wall wall.vtu >table
	within "$(cell wall area_mm2 <table)" 18.84 1
	within "$(cell wall wss_pa <table)" 0.14364 2
	[ "$(grep -ac '^NRRD\|.NRRD000' flow.nrrd)" = 3 ]
	grep -aq 'space directions: none (0.125,0,0) (0,0.125,0) (0,0,0.125)' flow.nrrd
	grep -aq 'Name="wss"' wall.vtu
}

@test "a mask with two branches shares the flow between two outlets" {
	{
		printf 'NRRD0004\ntype: uchar\ndimension: 3\nsizes: 24 20 4\nspacings: 0.1 0.1 0.2\nencoding: text\n\n'
		awk 'BEGIN { for (i = 0; i < 24 * 20 * 4; i++) { x = i % 24; y = int(i / 24) % 20; z = int(i / 480)
			print (z % 3 && y % 19 && (x < 12 || y < 8 || y > 11)) ? 7 : 0 } }'
	} >fork.nrrd
	lbflow fork.nrrd --label 7 --flow 0.01 >table
	within "$(cell outlet1 flow_ml_s <table)" 0.005 0.3
	within "$(cell outlet2 flow_ml_s <table)" 0.005 0.3
	run -1 lbflow fork.nrrd --label 3 --flow 0.01
}

@test "a flow that only goes to and fro has an oscillatory index of one half" {
	printf 'Time (s);Flow (ml/s)\n0;0\n0,05;0,01\n0,1;0\n0,15;-0,01\n' >wave.csv
	lbflow --pipe 1,1 --dx 0.125 --waveform wave.csv --trace trace -o beat.pvd --frames 4 >table
	near "$(cell wall osi <table)" 0.5 0.01
	within "$(cell 0.05 outlet1_flow_ml_s <trace)" 0.01 5
	[ "$(tail -1 trace | cut -f 1)" = 0.2 ]
	grep -aq 'Name="tawss"' beat_0003.vti
}

@test "a lattice that is too coarse for the flow is refused, and leaves no file" {
	run -1 lbflow --stenosis 2,8,60,2,2 --dx 0.2 --velocity 20 -o flow.vti
	[[ $output == *"needs a finer one"* ]]
	[ ! -e flow.vti ]
}

@test "a flow that runs away slowly is refused too" {
	run -1 lbflow --stenosis 2,6,50,2,2 --tilt 3 --dx 0.14 --velocity 0.4
	[[ $output == *"needs a finer one"* ]]
}

@test "bad geometry and conditions are refused by their cause" {
	tube -v caps=1 >tube.stl
	head -c 3000 tube.stl >short.stl
	run -1 lbflow short.stl --flow 1
	[[ $output == *short.stl:* ]]
	run -1 lbflow tube.stl --flow 1 --inlet 3 --dx 0.25
	[[ $output == *"no end 3"* ]]
	run -1 lbflow tube.stl --flow 1 --inlet x=9 --outlet x=1 --dx 0.25
	[[ $output == *"no fluid joins"* ]]
	run -1 lbflow tube.stl --flow 1 --outlet 2:flow=1 --dx 0.25
	[[ $output == *"must have a pressure"* ]]
	run -1 lbflow tube.stl --flow 1 --dx 0.0001
	[[ $output == *"the limit is"* ]]
	run -2 lbflow tube.stl --flow 1 --velocity 1
}

# agrees COMMAND...: it writes the bytes of one thread.
agrees() {
	[ -e one ] || lbflow -j1 "${SMALL[@]}" -o one.nrrd >one
	"$@" "${SMALL[@]}" -o other.nrrd >other
	cmp one other
	cmp one.nrrd other.nrrd
}

@test "threads and instruction sets give the same flow" {
	grep -q avx2 /proc/cpuinfo || skip "no AVX2"
	agrees lbflow -j3
	agrees env SCALEUTILS_ISA=v3 lbflow
	within "$(SCALEUTILS_ISA=v1 lbflow "${SMALL[@]}" | cell wall wss_pa)" "$(cell wall wss_pa <one)" 0.01
}

@test "2, 3 and 5 ranks give the same bytes" {
	needs MPI
	SMALL+=(--stenosis '2,14,30,2,2')
	for count in 2 3 5; do agrees ranks $count lbflow -j1; done
}

@test "the CUDA kernels give the same bytes, also on two ranks" {
	SMALL+=(--dx 0.25 --steps 10 --stenosis '1.5,8,30,2,2')
	agrees shim lbflow --device gpu
	needs MPI
	SCALEUTILS_SHIM_REVERSE=1 agrees ranks 2 "$BUILD/shim/lbflow" --device gpu
}
