# shellcheck shell=bash disable=SC2016,SC1083
# ringrun: efficiency and repeats on tasks that sleep, also with half the peers behind a slow link.
command -v ringrun >/dev/null || return 0

# one_run SLOTS TASKS MEAN_S SEED: print the efficiency, which is the work over slots x the launcher's time; that of
# dealing the same tasks in order at no cost; and the starts.
one_run() {
	awk -v count="$2" -v mean="$3" -v seed="$4" \
		'BEGIN { srand(seed); while (count--) printf "%.3f\n", -mean * log(1 - rand()) }' >lengths
	: >starts
	local begun=$EPOCHREALTIME
	stealrun --ring ring -a lengths 'echo >>starts; sleep {}'
	awk -v slots="$1" -v ended="$EPOCHREALTIME" -v begun="$begun" -v starts="$(wc -l <starts)" '
		{ first = 0; for (i = 1; i < slots; i++) if (end[i] < end[first]) first = i
		  work += $1; if ((end[first] += $1) > last) last = end[first] }
		END { print work / slots / (ended - begun), work / slots / last, starts }' lengths
}

# sleeps LABEL PEERS SLOTS TASKS MEAN_S RUNS: the means, once the peers have met; then stop them.
sleeps() {
	until [ "$(ringrun status ring 2>/dev/null | grep -c ^peer)" = "$2" ]; do sleep 0.1; done
	sleep 2
	read -r efficiency ideal repeated < <(for seed in $(seq "${FIRST_SEED:-1}" "${LAST_SEED:-$6}"); do one_run "$3" "$4" "$5" "$seed"; done |
		awk -v tasks="$4" '{ ours += $1; ideal += $2; starts += $3 }
			END { print ours / NR, ideal / NR, 100 * (starts / NR / tasks - 1) }')
	row "ringrun: $1" efficiency "$efficiency"
	row "ringrun: the same, dealt at no cost (simulated)" efficiency "$ideal"
	row "ringrun: the same, run twice" "% of tasks" "$repeated"
	ringrun stop ring
	rm -r ring
}

small() {
	for name in a b c d; do ringrun start ring --name $name -j2 & done
	sleeps "200 tasks, 4 x 2 slots" 4 8 200 0.25 8
}

large() {
	for name in $(seq 60); do ringrun start ring --name "$name" -j4 & done
	sleeps "8192 tasks, 60 x 4 slots" 60 240 8192 0.5 3
}

# two_sites LABEL NAME...: the first half of the names is at one site.  Names give the order of the ring.
two_sites() {
	local name launch=() site=10.9.0.1 placed=0
	"$BUILD/t/bench/farm/slowlink" --quiet 25 2>/dev/null &
	local link=$!
	unshare --net sleep 600 &
	local far=$!
	sleep 0.3
	ip link set west netns $far
	ip -batch - <<<$'link set lo up\naddress add 10.9.0.1/24 dev east\nlink set east up'
	nsenter --net=/proc/$far/ns/net ip -batch - <<<$'link set lo up\naddress add 10.9.0.2/24 dev west\nlink set west up'
	for name in "${@:2}"; do
		((placed++ < $# / 2)) || launch=(nsenter "--net=/proc/$far/ns/net") site=10.9.0.2
		"${launch[@]}" ringrun start ring --name "$name" -j4 --address $site &
	done
	sleeps "50 ms apart, $1" 8 32 1024 0.2 3
	kill $link $far
}

slow_link() {
	unshare --net true 2>/dev/null && [ -w /dev/net/tun ] || return 0
	export -f two_sites sleeps one_run row
	unshare --net bash -ec 'two_sites grouped a b c d e f g h'
	unshare --net bash -ec 'two_sites alternating a c e g b d f h'
}

task_cost() {
	for name in a b; do ringrun start ring --name $name -j4 & done
	row "ringrun: /bin/true on 2 x 4 slots" tasks/s "$(rate 2000 'stealrun --ring ring --sweep i=1:2000:1 /bin/true')"
	ringrun stop ring
}

for part in ${PARTS:-small large slow_link task_cost}; do
	$part
done
