# shellcheck shell=bash
load ../common

# The fluid of the published model, in which a 2 mm pipe at a mean of 0.133 m/s has 1.4364 Pa on its wall.
# shellcheck disable=SC2034
PLASMA=(--density 1000 --viscosity 0.0027)

# cell ROW COLUMN: from the table on stdin, whose rows are named by their first cell.
cell() {
	awk -F '\t' -v row="$1" 'NR == 1 || $1 == row' | column "$2"
}

# within GOT WANTED PERCENT
within() {
	near "$1" "$2" "$(awk "BEGIN { print ($2 < 0 ? -($2) : $2) * $3 / 100 }")"
}

# tube [-v NAME=VALUE]...: a text STL; see tube.awk.
tube() {
	awk "$@" -f "$TOP/t/vessel/tube.awk"
}

# shear_between FROM TO AXIS_X AXIS_Y AXIS_Z: the mean wall shear in the table on stdin, and its relative scatter.
shear_between() {
	awk -v from="$1" -v to="$2" -v x="$3" -v y="$4" -v z="$5" '
		NR > 1 { at = $1 * x + $2 * y + $3 * z }
		NR > 1 && at > from && at < to { area += $7; sum += $7 * $12; squares += $7 * $12 * $12 }
		END { mean = sum / area; print mean, sqrt(squares / area - mean * mean) / mean }'
}
