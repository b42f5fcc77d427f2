# shellcheck shell=bash
# monodomain on one core, beside Finitewave and Myokit where $PYTHON (python3) can import them.
presets=$TOP/examples/heart

# Million node-steps/s while stepping; the better of two runs.
stepping() {
	for _ in 1 2; do "$@" --stats 2>&1 >/dev/null; done |
		awk '$2 == "stepping" && $7 > best { best = $7 } END { print best ? best / 1e6 : "failed" }'
}

one_core() {
	stepping monodomain -j1 --config "$presets/$1.conf" "${@:2}"
}

peer() {
	"${PYTHON:-python3}" "$TOP/t/bench/heart/tissue_peers.py" "$@" 2>/dev/null || true
}

unit='M node-steps/s'
bueno=$TOP/src/heart/models/bueno.mmt tp06=$TOP/src/heart/models/tp06.mmt
slab=$(one_core slab-bf --duration 0.48) niederer=$(one_core niederer --duration 3)

row 'monodomain: Bueno-Orovio, Euler, published slab' "$unit" "$slab" 'Myokit OpenCL' "$(peer myokit-opencl "$bueno")"
row 'monodomain: the same' "$unit" "$slab" Finitewave "$(peer finitewave bueno)"
row 'monodomain: the same with GRL2' "$unit" "$(one_core slab-bg --duration 0.12)"
row 'monodomain: tp06, Niederer at 0.1 mm' "$unit" "$niederer" 'Myokit 1d' "$(peer myokit-cable "$tp06")"
row 'monodomain: the same' "$unit" "$niederer" Finitewave "$(peer finitewave tp06)"
row 'monodomain: the same in double' "$unit" "$(one_core niederer --duration 1 --precision double)"
row 'monodomain: the same with Grandi' "$unit" "$(one_core niederer --duration 0.6 --cell grandi)"
row 'monodomain: the same with Grandi, grl2m' "$unit" "$(one_core niederer --duration 0.24 --cell grandi --method grl2m)"
row 'monodomain: Bueno-Orovio, default method, slab' "$unit" "$(one_core slab-bf --duration 0.24 --method block)"
row 'monodomain: Bueno-Orovio, ventricle' "$unit" "$(one_core ventricle --duration 6)"
row 'monodomain: tp06, ventricle' "$unit" "$(one_core ventricle --cell tp06 --dt 0.01 --duration 0.6)"
row 'monodomain: tp06, Niederer, 2 threads' "$unit" "$(one_core niederer --duration 6 -j2)" '1 thread' "$niederer"
if grep -qs ' 1$' "$BUILD/have/mpi.h"; then
	row 'monodomain: tp06, Niederer, 2 ranks' "$unit" \
		"$(stepping "$MPIEXEC" -n 2 monodomain -j1 --config "$presets/niederer.conf" --duration 6)" '1 rank' "$niederer"
fi
