# shellcheck shell=bash
# Cell kernels on one core. With DATA set and Myokit installed for python3 (or PYTHON), its Simulation1d runs beside them.
models=${DATA:-}/cardiac/models
export XDG_CACHE_HOME=$PWD/cache

kernel() {
	"$BUILD/t/bench/heart/cell_rate" "$@"
}

myokit() {
	[ ! -f "$models/$1" ] || "${PYTHON:-python3}" "$TOP/t/bench/heart/tissue_peers.py" myokit-cable "$models/$1" 2>/dev/null || :
}

peer=$(myokit tentusscher-2006.mmt)
row "cell kernel: tp06, mixed" "M steps/s" "$(kernel tp06)" Myokit "$peer"
row "cell kernel: tp06, double" "M steps/s" "$(kernel tp06 --precision double)" Myokit "$peer"
row "cell kernel: grandi, mixed" "M steps/s" "$(kernel grandi)"
row "cell kernel: grandi, double" "M steps/s" "$(kernel grandi --precision double)"
row "cell kernel: bueno, Euler" "M steps/s" "$(kernel bueno --method fe)"
if SCALEUTILS_ISA=v3 cellrun bueno --list >/dev/null 2>&1; then
	row "cell kernel: tp06, mixed, AVX2" "M steps/s" "$(SCALEUTILS_ISA=v3 kernel tp06)"
	row "cell kernel: tp06, double, AVX2" "M steps/s" "$(SCALEUTILS_ISA=v3 kernel tp06 --precision double)"
	row "cell kernel: grandi, mixed, AVX2" "M steps/s" "$(SCALEUTILS_ISA=v3 kernel grandi)"
fi
if [ -f "$models/ohara-2011.mmt" ]; then
	row "cell kernel: O'Hara-Rudy, from its file" "M steps/s" "$(kernel "$models/ohara-2011.mmt")" Myokit "$(myokit ohara-2011.mmt)"
	row "cellrun: O'Hara-Rudy's first use" s "$(seconds "rm -rf cache; cellrun '$models/ohara-2011.mmt' --biomarkers")"
fi

awk 'BEGIN { print "scale_gKr"; for (i = 0; i < 256; i++) print 0.5 + i / 256 }' >cells.tsv
row "cellrun: 256 tp06 cells, 2 beats, 1 thread" "M steps/s" "$(rate "256 * 0.201" "cellrun tp06 --cells cells.tsv --beats 2 --biomarkers -j 1")"
row "cellrun: one tp06 cell" beats/s "$(rate 20 "cellrun tp06 --beats 20 --biomarkers")"
