#!/usr/bin/env bats
# lbflow against exact solutions, published benchmarks and a real aorta.
load ../vessel/helpers

@test "Poiseuille flow at 32 nodes across, along the lattice and tilted" {
	lbflow --pipe 2,6 "${PLASMA[@]}" --velocity 0.133 --wall straight >table
	within "$(cell inlet1 pressure_pa <table)" 17.2368 1
	lbflow --pipe 2,5 --tilt 30 "${PLASMA[@]}" --velocity 0.133 --wall tilted >table
	for result in "$(shear_between 1 5 1 0 0 <straight)" "$(shear_between 1 4 0.866 0.4 0.3 <tilted)"; do
		echo "# mean and scatter: $result" >&3
		within "${result% *}" 1.4364 1
		near "${result#* }" 0 0.03
	done
}

@test "ducts carry the flow of the Fourier series" {
	within "$(lbflow --duct 1,1,1 --viscosity 0.001 --pressure 0.1 | cell outlet1 flow_ml_s)" 0.003514425 0.5
	lbflow --duct 1,2,1 --viscosity 0.001 --pressure 0.1 >table
	within "$(cell outlet1 flow_ml_s <table)" 0.011434084 0.5
	within "$(cell wall max_wss_pa <table)" 0.04650301 1
}

# womersley ALPHA DX FLOW LAG SHEAR: the flow's amplitude and lag in degrees, and the amplitude of the wall shear.
womersley() {
	awk -v alpha="$1" 'BEGIN { print "t pressure"; turn = 2 * atan2(0, -1)
		for (i = 0; i <= 100; i++) print i / 100 * turn / alpha ^ 2 / 2.7, 0.01 * cos(i / 100 * turn) }' >wave
	lbflow --pipe 2,0.25 --dx "$2" "${PLASMA[@]}" --waveform wave --trace trace >table
	read -r flow lag < <(column outlet1_flow_ml_s <trace | awk '
		{ pi = atan2(0, -1); c += $1 * cos(NR * pi / 50) / 50; s += $1 * sin(NR * pi / 50) / 50 }
		END { print sqrt(c * c + s * s) / 0.00581776, atan2(s, c) * 180 / pi }')
	shear=$(cell wall wss_pa <table | awk '{ print $1 * atan2(0, -1) / 2 / 0.02 }')
	echo "# alpha $1: flow $flow, lag $lag, shear $shear" >&3
	within "$flow" "$3" 2
	within "$lag" "$4" 2
	within "$shear" "$5" 2
}

@test "Womersley flow at alpha 3 and 10" {
	womersley 3 0.0625 0.548354 54.303 0.615292
	womersley 10 0.025 0.069468 81.307 0.193090
}

# on_axis FIELD X: of flow.nrrd, in a tube along x; velocity is field 1 and pressure field 2.
on_axis() {
	"$BUILD/t/validate/vessel/probe" flow.nrrd "$1" "$2,0,0"
}

@test "a cosine stenosis at Reynolds number 50" {
	lbflow --stenosis 2,22,50,4,6 --dx 0.05 --density 1000 --viscosity 0.004 --velocity 0.1 -o flow.nrrd >table
	drop=$(awk "BEGIN { print ($(on_axis 2 2) - $(on_axis 2 22)) / 10 }")
	echo "# speed $(on_axis 1 6), pressure $drop, peak shear $(cell wall max_wss_pa <table)" >&3
	within "$(on_axis 1 6)" 0.5676 1.5
	within "$drop" 16.66 3
	within "$(cell wall max_wss_pa <table)" 22.544 8
}

@test "the drag on Schaefer and Turek's cylinder" {
	drag=$("$BUILD/t/validate/vessel/cylinder")
	echo "# drag $drag" >&3
	within "${drag% *}" 6.18533 2
	within "${drag#* }" 6.18533 5
}

@test "a real aorta has its known sections, and conserves mass" {
	lbflow "$DATA/restenosis/aorta-surface.stl.gz" --inlet y=175 --outlet y=105 --dx 0.5 --flow 5 -o flow.vti >table
	within "$(cell inlet1 area_mm2 <table)" 194.52 1
	within "$(cell outlet1 area_mm2 <table)" 63.09 1
	within "$(cell outlet2 area_mm2 <table)" 65.37 1
	within "$(grep 'part\|outlet' table | column flow_ml_s | awk '{ sum += $1 } END { print sum }')" 5 0.05
}
