#!/bin/sh
# struts.sh [BUDGET]: search for the struts and the depth that leave the widest lumen after ten days in a small artery.
# A strut must keep a section of 0.0036 mm^2, to hold the artery open; so its thickness follows from its width.
set -eu

if [ "${1:-}" = evaluate ]; then
	restenosis --preset small --days 10 --set strut_width="$2" --set strut_rounding="$3" --set depth="$4" \
		--set strut_thickness="$(awk -v width="$2" 'BEGIN { print 0.0036 / width }')" -o table.$$
	awk 'END { print -$2 }' table.$$
	exec rm table.$$
fi
gaopt --var width=0.04:0.1 --var rounding=0:1 --var depth=0.03:0.1 --budget "${1:-40}" --log struts.tsv \
	-- "$(realpath "$0")" evaluate '{width}' '{rounding}' '{depth}'
