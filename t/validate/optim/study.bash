# Runs of gaopt over seven seeds, for the validation and the benchmark.  Call build_evaluators first.
EXAMPLES=$TOP/examples/optim

build_evaluators() {
	local source
	for source in benchmark portfolio/basel leakage/leak docking/pose; do
		${CC:-cc} -O2 -o "${source#*/}" "$EXAMPLES/$source.c" -lm
	done
}

# bounds COUNT LOW HIGH...: a table of variables, in groups that share their bounds.
bounds() {
	local count=0
	echo name,low,high
	while [ $# -gt 0 ]; do
		seq -f "x%g,$2,$3" $((count + 1)) $((count += $1))
		shift 3
	done
}

median() {
	sort -g | awk '{ sorted[NR] = $1 } END { if (NR) print sorted[int((NR + 1) / 2)] }'
}

# over_seeds FUNCTION ARGUMENT...: the median of what the function prints, with $seed from 1 to $SEEDS.
over_seeds() {
	local seed
	for seed in $(seq "${SEEDS:-7}"); do "$@"; done >"figures$BASHPID"
	median <"figures$BASHPID"
}

# optimise OPTION... COMMAND...: one run over the variables in bounds.csv, which leaves "log" and "result".
optimise() {
	rm -f log
	gaopt --quiet --vars bounds.csv --seed "${seed:-1}" -j 1 --log log -o result --worker "$@"
}
