# shellcheck shell=bash disable=SC2016,SC1083
# ringrun: efficiency and repeats on tasks that sleep, also with half the peers behind a slow link.
command -v ringrun >/dev/null || return 0

# sleeps LABEL PEERS SLOTS TASKS MEAN_S: once the peers have met.  Efficiency is the work over slots x launcher's time.
sleeps() {
	until [ "$(ringrun status ring | grep -c ^peer)" = "$2" ]; do sleep 0.1; done
	sleep 2
	awk -v count="$4" -v mean="$5" 'BEGIN { srand(1); while (count--) printf "%.3f\n", -mean * log(1 - rand()) }' >lengths
	: >starts
	local begun=$EPOCHREALTIME
	stealrun --ring ring -a lengths 'echo >>starts; sleep {}'
	# The ideal deals the same tasks in order, at no cost.
	read -r efficiency ideal < <(awk -v slots="$3" -v took="$EPOCHREALTIME" -v begun="$begun" '
		{ first = 0; for (i = 1; i < slots; i++) if (end[i] < end[first]) first = i
		  work += $1; if ((end[first] += $1) > last) last = end[first] }
		END { print work / slots / (took - begun), work / slots / last }' lengths)
	row "ringrun: $1 (ideal ${ideal:0:5})" efficiency "$efficiency"
	row "ringrun: the same, run twice" "% of tasks" "$(awk -v tasks="$4" 'END { print 100 * (NR - tasks) / tasks }' starts)"
	ringrun stop ring
	rm -r ring
}

small() {
	for name in a b c d; do ringrun start ring --name $name -j2 & done
	sleeps "200 tasks, 4 x 2 slots" 4 8 200 0.2
}

large() {
	for name in $(seq 60); do ringrun start ring --name "$name" -j4 & done
	sleeps "8192 tasks, 60 x 4 slots" 60 240 8192 1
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
	sleeps "50 ms apart, $1" 8 32 1024 0.2
	kill $link $far
}

slow_link() {
	unshare --net true 2>/dev/null && [ -w /dev/net/tun ] || return 0
	export -f two_sites sleeps row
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
