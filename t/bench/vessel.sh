# shellcheck shell=bash
# lbflow on one core, beside lbmpy where $PYTHON (python3) can import it; and restenosis.
export OMP_NUM_THREADS=1
stented=$BUILD/t/bench/vessel/stented
unit='M updates/s'

row 'lbflow: stented tube, 64 x 512' "$unit" "$("$stented" rate 64)"
grep -q avx512f /proc/cpuinfo && row 'lbflow: the same with AVX2' "$unit" "$(SCALEUTILS_ISA=v3 "$stented" rate 64)"
row 'lbflow: the same on 2 threads' "$unit" "$(OMP_NUM_THREADS=2 "$stented" rate 64)"

read -r cold cold_s warm _ < <("$stented" settle 32 tube.nrrd)
read -r peer_rate peer_steps peer_s < <("${PYTHON:-python3}" "$TOP/t/bench/vessel/lbmpy_peer.py" tube.nrrd 2>/dev/null) || true
row 'lbflow: stented tube, 32 x 256' "$unit" "$("$stented" rate 32)" lbmpy "${peer_rate:-}"
row 'lbflow: to wall shear within 1%, cold' steps "$cold" lbmpy "${peer_steps:-}"
row 'lbflow: the same' s "$cold_s" lbmpy "${peer_s:-}"
row 'lbflow: to wall shear within 1%, warm' steps "$warm"

row 'restenosis: small preset, 30 days' s "$(seconds 'restenosis --preset small')"
if [ -n "${FULL:-}" ]; then
	row 'restenosis: default artery, 30 days, 2 threads' s "$(seconds 'restenosis -j2')"
fi
