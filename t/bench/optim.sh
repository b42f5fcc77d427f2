# shellcheck shell=bash
# gaopt's own time for each evaluation, and how well it keeps 32 slots busy.  The peers count if python3 has them.
# shellcheck source=../validate/optim/study.bash
. "$TOP/t/validate/optim/study.bash"
build_evaluators

ms_each() {
	awk "BEGIN { print 1000 * $(seconds "$2") / $1 }"
}

# peer_ms_each MODULE PROGRAM: the program prints its own figure.
peer_ms_each() {
	! python3 -c "import $1" 2>/dev/null || OMP_NUM_THREADS=1 python3 -c "import time, $1; start = time.time(); $2" | tail -n 1
}

bounds 10 -5 5 >bounds.csv
row 'gaopt: one objective, 10 variables, worker' ms/evaluation \
	"$(ms_each 1000 'optimise --budget 1000 ./benchmark rosenbrock')" pycma-lq "$(peer_ms_each cma '
_, es = cma.fmin_lq_surr2(cma.ff.rosen, 10 * [3], 2, {"maxfevals": 1000, "verbose": -9, "seed": 1})
print(1000 * (time.time() - start) / es.countevals)')"
row 'gaopt: the same, a process for each' ms/evaluation \
	"$(ms_each 1000 'gaopt --quiet --vars bounds.csv -j 1 --budget 1000 ./benchmark rosenbrock')"
bounds 10 0 1 >bounds.csv
row 'gaopt: two objectives, 10 variables, worker' ms/evaluation \
	"$(ms_each 1000 'optimise --objectives 2 --budget 1000 ./benchmark szdt1')"
bounds 200 0 1 >bounds.csv
row 'gaopt: one objective, 200 variables, worker' ms/evaluation \
	"$(ms_each 3000 'optimise --budget 3000 ./benchmark rosenbrock')"
row 'gaopt: two objectives, 200 variables, worker' ms/evaluation \
	"$(ms_each 2000 'optimise --objectives 2 --budget 2000 ./benchmark szdt1')"

# Prints the seconds to the target, and leaves the slots' idle share in "idle".
seconds_to_target() {
	local start=$EPOCHREALTIME
	MEAN_SLEEP_S=0.03 gaopt --vars bounds.csv --seed "${seed:-1}" -j 32 --budget 20000 --target 0.01 --worker "$@" \
		./benchmark diffpow 2>&1 >/dev/null | sed 's/.*slots \([0-9]*\)%.*/\1/' | awk '{ print 100 - $1 }' >>"idle$*"
	awk "BEGIN { print $EPOCHREALTIME - $start }"
}

bounds 10 -5 5 >bounds.csv
SEEDS=${SEEDS:-3}
row 'gaopt: 32 slots, log-normal times, to the target' s "$(over_seeds seconds_to_target)" \
	'gaopt --sync' "$(over_seeds seconds_to_target --sync)"
row 'gaopt: the same, idle slots' % "$(median <idle)" 'gaopt --sync' "$(median <idle--sync)"
