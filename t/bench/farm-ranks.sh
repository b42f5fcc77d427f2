# shellcheck shell=bash disable=SC2016
# Eight ranks as eight hosts, on tasks that sleep; and the same stealing, simulated at scale.

# exponential COUNT MEAN
exponential() {
	awk -v count="$1" -v mean="$2" 'BEGIN { srand(1); while (count--) printf "%.3f\n", -mean * log(1 - rand()) }'
}

on_ranks() {
	MPIR_CVAR_NOLOCAL=1 "$MPIEXEC" -n 8 stealrun -j1 "$@" </dev/null
}

# balance FILE POLICY: from the first start to the last end, over the bound for free communication.
balance() {
	on_ranks --steal "$2" --joblog log -a "$1" sleep
	awk -F '\t' 'NR == FNR { sum += $1; if ($1 > longest) longest = $1; next }
		FNR > 1 { if (!first || $3 < first) first = $3; if ($3 + $4 > last) last = $3 + $4 }
		END { print (last - first) / (sum / 8 + longest) }' "$1" log
}

# The first rank's task watches the CPU time, in ns, of the last rank, whose own task is over.
idle_percent() {
	cat >watch <<-'END'
		[ "$1" = 8 ] && echo "$PARALLEL_PID" >idle
		[ "$1" = 1 ] || exit 0
		sleep 0.5
		used() { cat /proc/"$(cat idle)"/task/*/schedstat | awk '{ sum += $1 } END { print sum }'; }
		before=$(used)
		sleep 1
		awk "BEGIN { print ($(used) - $before) / 1e7 }"
	END
	on_ranks --steal none --sweep i=1:8:1 sh watch
}

if command -v "$MPIEXEC" >/dev/null && grep -q ' 1$' "$BUILD/have/mpi.h"; then
	exponential 400 0.04 >mixed
	sort -n mixed >sorted
	for order in mixed sorted; do
		for policy in random ordered; do
			row "stealrun: 8 ranks, $order sleeps, --steal $policy" "of the bound" "$(balance $order $policy)"
		done
	done
	row "stealrun: an idle rank" "% of a core" "$(idle_percent)"
fi

# 50 tasks of a mean second for each rank.
for rank_count in 4000 38400; do
	exponential $((50 * rank_count)) 1 >mixed
	sort -n mixed >sorted
	for order in mixed sorted; do
		{
			stealrun --joblog - true </dev/null
			awk '{ printf "%d\t:\t0\t%s\t0\t0\t0\t0\tx\n", NR, $1 }' $order
		} >log
		stealrun --simulate $rank_count --joblog log | tail -n +2 | while read -r policy _ _ _ _ efficiency _; do
			row "stealrun: $rank_count ranks, $order, $policy (simulated)" efficiency "$efficiency"
		done
	done
done
