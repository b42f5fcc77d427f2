# shellcheck shell=sh
# monodomain on a real GPU; sourced by t/gpu-check.
presets=$TOP/examples/heart

same 'monodomain: Niederer slab' monodomain --config "$presets/niederer.conf" --dx 0.2 --duration 20 --frames 5 --quiet
same 'monodomain: double precision, sub-steps' monodomain --config "$presets/niederer.conf" --dt 0.05 --duration 5 \
	--precision double --frames 5 --quiet
same 'monodomain: spiral wave' monodomain --config "$presets/spiral.conf" --frames 250
same 'monodomain: ventricle' monodomain --config "$presets/ventricle.conf" --dx 0.5 --activation -
same 'monodomain: Grandi cable' monodomain --cell grandi --size 20 --dx 0.1 --stim 0,0,0,1.5,0,0,0,2,36 --duration 30 \
	--probe 10 --traces - --quiet

timed 'monodomain: published slab, BF' monodomain --config "$presets/slab-bf.conf" --duration 20
timed 'monodomain: published slab, BG' monodomain --config "$presets/slab-bg.conf" --duration 10
timed 'monodomain: published slab, tp06' monodomain --config "$presets/slab-bf.conf" --cell tp06 --method block
timed 'monodomain: published slab, GG' monodomain --config "$presets/slab-gg.conf" --duration 0.2
timed 'monodomain: Niederer slab' monodomain --config "$presets/niederer.conf"
timed 'monodomain: ventricle' monodomain --config "$presets/ventricle.conf" --dx 0.1 --dt 0.01 --duration 10
