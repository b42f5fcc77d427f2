#!/bin/bash
# run.sh SCRIPT...: source each benchmark in a scratch folder, and print their rows as one table.
set -euo pipefail
TOP=$PWD
# shellcheck source=../loopback.sh
OMP_WAIT_POLICY=active . "$TOP/t/loopback.sh"

# seconds COMMAND: the least wall time of a shell command, over up to five runs or two seconds.
seconds() {
	local start took best=0 total=0 runs
	for ((runs = 0; runs < 5 && total < 2000000; runs++)); do
		start=${EPOCHREALTIME/[.,]/}
		eval "$1" >/dev/null || return
		took=$((${EPOCHREALTIME/[.,]/} - start))
		total=$((total + took))
		((best && best < took)) || best=$took
	done
	echo "${best}e-6"
}

# rate AMOUNT COMMAND: the amount per second; nothing when the command's program is not on PATH.
rate() {
	local took
	command -v "${2%% *}" >/dev/null || return 0
	took=$(seconds "$2") || { echo failed && return; }
	awk "BEGIN { print ($1) / $took }"
}

# row JOB UNIT OURS [PEER PEERS_FIGURE]: more is better in a unit that ends in /s, less in any other.
row() {
	awk -v job="$1" -v unit="$2" -v ours="$3" -v peer="${4:-}" -v theirs="${5:-}" 'BEGIN {
		printf "%-52s %10s %-16s", job, ours == ours + 0 ? sprintf("%.4g", ours) : "failed", unit
		if (theirs + 0 && ours + 0)
			printf " %-18s %10.4g %8.3gx", peer, theirs, unit ~ /\/s$/ ? ours / theirs : theirs / ours
		print ""
		exit ours != ours + 0 }'
}

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
printf '%-52s %10s %-16s %-18s %10s %9s\n' job ours unit peer "peer's" ratio
for script; do
	# shellcheck source=/dev/null
	(cd "$(mktemp -d -p "$scratch")" && . "$TOP/$script")
done
