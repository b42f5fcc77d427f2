#!/bin/sh
# An elastic pool, and a ring that loses a peer.
set -eu
command -v workbind >/dev/null || exit 0
rm -rf demo-pool demo-ring

echo 'Pilots come as the work does, and each leaves after 1.5 s (workbind-timeline.svg):'
workbind start demo-pool --local --max 12 --lifetime 1.5 &
stealrun --pool demo-pool --timeline workbind-timeline.svg --sweep again=1:8:1 --sweep s=0.05:0.4:0.02 'sleep {s}'
workbind status demo-pool | head -4
workbind stop demo-pool

echo 'Three peers count the Langford pairings of 12, and one is killed on the way:'
for name in a b c; do
	ringrun start demo-ring --name $name -j4 --patience 1 &
done
(sleep 1 && kill -KILL $!) &
stealrun --ring demo-ring --sweep t=0:127:1 'sleep 0.1; langford 12 --task {t}/7' | langford --merge
ringrun status demo-ring
ringrun stop demo-ring
wait
