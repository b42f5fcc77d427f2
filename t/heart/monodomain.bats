#!/usr/bin/env bats
# What monodomain computes, and what it refuses.
load ../common

CABLE=(--cell bueno --size 20 --dx 0.1 --diffusion 0.1171 --stim '0,0,0,1.5,0,0,0,1,42.85')

# mask LINE...: 40 x 3 x 3 voxels of 0.2 mm. A rod of label 1 and then 2 runs along x, through NaN.
mask() {
	printf '%s\n' NRRD0004 'type: float' 'dimension: 3' 'sizes: 40 3 3' 'encoding: text' "$@" ''
	awk 'BEGIN { for (i = 0; i < 360; i++) print (int(i / 40) == 4 ? 1 + (i % 40 >= 20) : "nan") }'
}

# values FILE: the numbers of a single NRRD frame.
values() {
	tail -c "$((4 * $(grep -am1 '^sizes:' "$1" | tr -dc '0-9 ' | sed 's/^ //; s/ /*/g')))" "$1" | od -An -v -f -w4 | tr -d ' '
}

@test "the far corner of the Niederer slab fires when an independent solver says" {
	near "$(monodomain --config "$TOP/examples/heart/niederer.conf" --dx 0.5 --dt 0.05 --duration 126 |
		column activation | sed -n 8p)" 125.439 0.05
}

@test "a cable conducts at the right speed in both precisions" {
	for precision in mixed double; do
		near "$(monodomain "${CABLE[@]}" --method fe --precision $precision --duration 20 --probe 15 |
			column activation)" 18.4787 0.01
	done
}

@test "diffusion keeps constants, conserves V, never grows, and spreads by 2 D t" {
	unit heart/diffusion
}

@test "a step too long for diffusion is divided" {
	set -- "${CABLE[@]}" --dx 0.025 --duration 8 --probe 5
	near "$(monodomain "$@" | column activation)" "$(monodomain "$@" --dt 0.002 | column activation)" 0.06
}

@test "fibres along an axis conduct as the plain slab does" {
	set -- --cell bueno --size 4,4 --dx 0.2 --dt 0.02 --stim 0,0,0,1,1,0,0,2,60 --duration 20 --probe 4,3
	near "$(monodomain "$@" --fibres 90 --diffusion 0.1,0.03 | column activation)" \
		"$(monodomain "$@" --diffusion 0.03,0.1 | column activation)" 0.002
}

@test "a periodic stimulus gives a row for each beat, and maps and traces agree with the probe" {
	monodomain "${CABLE[@]}" --dt 0.04 --size 6 --stim 0,0,0,1.5,0,0,400,1,60,400,2 --duration 1300 --probe 4 \
		--traces v.tsv --sample 0.2 -o probe.tsv --activation beats.nrrd
	[ "$(column activation <probe.tsv | wc -l)" = 3 ]
	[ "$(grep -ac '^time:=[123] beat' beats.nrrd)" = 3 ]
	near "$(values beats.nrrd | sed -n 41p)" "$(column activation <probe.tsv | tail -1)" 0.001
	near "$(awk 'NR > 1 && $2 > 0 { print $1; exit }' v.tsv)" "$(column activation <probe.tsv | head -1)" 0.2
}

@test "the maps of APD and velocity hold what the probes measure" {
	monodomain "${CABLE[@]}" --dt 0.02 --duration 320 --probe 8 --probe 12 --apd apd.nrrd --velocity cv.nrrd >p.tsv
	near "$(values apd.nrrd | sed -n 81p)" "$(awk 'NR == 2 { print $5 - $4 }' p.tsv)" 0.002
	near "$(values cv.nrrd | sed -n 101p)" "$(awk 'NR == 2 { t = $4 } NR == 3 { print 4 / ($4 - t) }' p.tsv)" 0.005
}

@test "the ECG of an approaching front is that of a dipole" {
	monodomain "${CABLE[@]}" --duration 12 --electrode 1010,0,0 --probe 0 --probe 20 --traces v.tsv --ecg e.tsv >/dev/null
	dipole=$(awk 'END { print 1.4 * 0.1171 * 0.01 * ($2 - $3) / (4 * 3.14159 * 0.7 * 1000^2) }' v.tsv)
	near "$(awk -v dipole="$dipole" 'END { print $2 / dipole }' e.tsv)" 1 0.02
}

@test "labels have their own cells and conduction, and can be stimulated or turned off" {
	mask 'spacings: 0.2 0.2 0.2' >rod.nrrd
	set -- --cell bueno --mask rod.nrrd --dt 0.05 --stim 1,0,1,80 --probe 7,0.2,0.2
	near "$(monodomain "$@" --duration 500 | column repolarisation)" 275 15
	near "$(monodomain "$@" --duration 500 --label 1:type=2 --label 2:type=2 | column repolarisation)" 455 25
	[ "$(monodomain "$@" --duration 30 --label 2:diffusion=0 | column activation)" = nan ]
	run -1 monodomain "$@" --duration 1 --label 2:off
	[[ $output == *"it is not in the tissue; the grid runs from 0,0,0 to 7.8,0.4,0.4 mm" ]]
}

@test "a mask's own origin, directions and units place the stimulus and the probes" {
	set -- --cell bueno --dt 0.05 --duration 20
	mask >plain.nrrd
	mask 'space: RAS' 'space directions: (0,200,0) (200,0,0) (0,0,200)' 'space origin: (-5000,0,0)' \
		'space units: "um" "um" "um"' >turned.nrrd
	plain=$(monodomain "$@" --mask plain.nrrd --dx 0.2 --stim 0,0,0,1,1,1,0,1,99 --probe 7,0.2,0.2 | column activation)
	near "$(monodomain "$@" --mask turned.nrrd --stim 4,-1,0,6,0,1,0,1,99 --probe 4.8,-7,0.2 | column activation)" "$plain" 0
	run -1 monodomain "$@" --mask plain.nrrd --probe 0
	[[ $output == *"no spacing; give one with --dx" ]]
}

@test "a saved tissue carries on as if it had never stopped" {
	monodomain "${CABLE[@]}" --duration 12 -o whole.nrrd
	monodomain "${CABLE[@]}" --duration 5 --save-state half.state
	monodomain "${CABLE[@]:0:8}" --duration 7 --state half.state -o rest.nrrd
	cmp <(values whole.nrrd) <(values rest.nrrd)
	run -1 monodomain "${CABLE[@]}" --size 10 --duration 1 --state half.state --probe 0
	[[ $output == *"needs the same shape"* ]]
}

@test "every cell can start from one that cellrun paced" {
	cellrun tp06 --bcl 300 --beats 2 --save-state cell.state >cell.tsv
	monodomain --size 1 --dx 0.5 --duration 1 --state cell.state --probe 0 --traces v.tsv >/dev/null
	near "$(sed -n 2p v.tsv | cut -f2)" "$(tail -1 cell.tsv | cut -f2)" 0.1
}

@test "Teem reads the frames, and a .pvd lists its images" {
	needs teem-unu
	monodomain "${CABLE[@]}" --duration 2 --frames 1 -o v.nrrd
	[ "$(teem-unu minmax v.nrrd 2>/dev/null | head -1)" = "min: -84" ]
	monodomain "${CABLE[@]}" --duration 2 --frames 1 -o v.pvd
	grep -q 'timestep="2" file="v_0002.vti"' v.pvd
	grep -aq 'WholeExtent="0 200 0 0 0 0"' v_0002.vti
}

@test "a prediction counts the nodes of the largest published mesh" {
	run -0 monodomain --config "$TOP/examples/heart/slab-bf.conf" --dx 0.025 --predict 4096
	[ "$(column nodes <<<"$output")" = 1605604401 ]
	near "$(column nodes_per_rank <<<"$output")" 410000 20000
}

@test "a wild voltage stops the run with its place and time" {
	run -1 monodomain "${CABLE[@]}" --stim 7,0,0,7,0,0,2,1,1e6 --duration 5 -o v.nrrd
	[[ $output == *"at 7,0,0 mm and 2.01 ms"* ]]
	[ ! -e v.nrrd ]
}

@test "what cannot work is refused by its cause" {
	refused() {
		run "-$1" monodomain "${CABLE[@]}" --duration 1 --probe 0 "${@:3}"
		[[ $output == *"$2"* ]]
	}
	refused 1 'not a whole number of steps' --dx 0.3
	refused 1 'holds no node' --stim 30,0,0,40,0,0,0,1,50
	refused 1 'at least one step' --stim 0,0,0,1,0,0,0,0.001,50
	refused 1 'outside the tissue' --electrode 5,0,0 --ecg e.tsv
	refused 1 'No such file' --apd absent/apd.nrrd
	refused 1 'named for two results' --apd a.nrrd --activation a.nrrd
	refused 1 'the tissue needs' --size 1000000,50,50
	refused 2 'one of --size' --mask rod.nrrd
}

@test "the layers of a Slicer segmentation are merged, unless they share a label" {
	layers() {
		printf '%s\n' NRRD0004 'type: uchar' 'dimension: 4' 'sizes: 2 3 1 1' 'kinds: list domain domain domain' \
			'encoding: text' '' "1 0  1 $1  0 $1" >layers.nrrd
		monodomain --mask layers.nrrd --dx 1 --duration 0.01 --label 2:off -o v.nrrd
	}
	layers 2
	[ "$(values v.nrrd | grep -c nan)" = 2 ]
	run -1 layers 1
	[[ $output == *"label 1 is in two layers"* ]]
}
