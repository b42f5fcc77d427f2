load ../common

EXAMPLES=$TOP/examples/optim

# The example evaluator of test problems, built once for all tests.
use_benchmark() {
	[ -x "$BATS_RUN_TMPDIR/benchmark" ] || ${CC:-cc} -O1 -o "$BATS_RUN_TMPDIR/benchmark" "$EXAMPLES/benchmark.c" -lm
	ln -sf "$BATS_RUN_TMPDIR/benchmark" .
}

# variables N LOW HIGH: a table of x1 to xN.
variables() {
	echo name,low,high
	seq -f "x%g,$2,$3" "$1"
}

# formula EXPRESSION: write ./model, a worker that prints this awk expression of $1, $2 and so on.
formula() {
	local interactive=
	awk -W version 2>&1 </dev/null | grep -q mawk && interactive='-W interactive'
	echo "{ OFMT = \"%.17g\"; print $1; fflush() }" >model.awk
	printf '#!/bin/sh\nexec awk %s -f "%s/model.awk"\n' "$interactive" "$PWD" >model
	chmod +x model
}

# A log in the order of its ids, without the seconds.
untimed() {
	sort -n "$1" | sed 's/\t[^\t]*$//'
}
