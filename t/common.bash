# Loaded by every bats file. Each test starts in an empty folder, with the tools on PATH.
bats_require_minimum_version 1.5.0

TOP=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
export TOP BUILD=${BUILD:-$TOP/.build} MPIEXEC=${MPIEXEC:-mpiexec.mpich} BATS_TEST_TIMEOUT=300
[ -n "${TOOLS+set}" ] || PATH=$TOP/bin:$PATH
# shellcheck source=loopback.sh
. "$TOP/t/loopback.sh"

enter_scratch() {
	export XDG_CACHE_HOME=$BATS_RUN_TMPDIR/cache
	cd "$BATS_TEST_TMPDIR" || return
}

setup() {
	enter_scratch
}

# needs FEATURE|PROGRAM...: skip the test when one is missing.
needs() {
	local name
	for name; do
		case $name in
		*[a-z]*) command -v "$name" >/dev/null || skip "$name is not installed" ;;
		*) grep -qs ' 1$' "$BUILD/have/${name,,}.h" || skip "built without $name" ;;
		esac
	done
}

# ranks N COMMAND...: run under the launcher. Call "needs MPI" first.
ranks() {
	"$MPIEXEC" -n "$@" </dev/null
}

# unit FAMILY/NAME [ARG...]: run the program built from t/unit/FAMILY/NAME.c.
unit() {
	"$BUILD/t/unit/$1" "${@:2}"
}

# shim TOOL ARG...: run the tool with its CUDA files compiled for the CPU.
shim() {
	"$BUILD/shim/$1" "${@:2}"
}

# near GOT WANTED TOLERANCE: fails on anything that is not a number, too.
near() {
	awk -v got="$1" -v wanted="$2" -v tolerance="$3" 'BEGIN {
		if (got ~ /^[-+]?[0-9.]+([eE][-+]?[0-9]+)?$/ && got - wanted <= tolerance && wanted - got <= tolerance) exit 0
		print "got \"" got "\", wanted " wanted " within " tolerance; exit 1 }'
}

# column NAME: that column of the table on stdin, without its header.
column() {
	awk -F '\t' -v name="$1" '
		NR == 1 { for (i = 1; i <= NF; i++) if ($i == name) at = i; if (!at) exit 1; next }
		{ print $at }'
}
