#!/bin/sh
# fit-rates.sh [TRACE]: fit f1 (attach), g1 (detach) and g2 (release) to a table of t, activation, stretch and stress.
# With no trace it makes one, of a rise and a release with rates of 60, 15 and 300 per second.
set -eu
trace=${1:-$(mktemp)}
if [ $# = 0 ]; then
	trap 'rm -f "$trace"' EXIT
	huxley-gpu --quiet --set f1=60 --set g1=15 --set g2=300 --protocol release:at=0.15,by=0.01 --duration 0.3 -o "$trace"
fi

gaopt --var attach=5:500:log --var detach=1:100:log --var release=20:2000:log \
	--observed "$trace" --objective stress --budget 250 \
	-- huxley-gpu --quiet --set 'f1={attach}' --set 'g1={detach}' --set 'g2={release}' "$trace"
