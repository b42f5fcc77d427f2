#!/bin/sh
# A sweep into one table, a resident worker, and stealing from a rank that has all the long tasks.
set -eu

echo 'The range of a thrown ball, over a grid, as one table:'
stealrun -k --collect --sweep v=10,20 --sweep degrees=30:60:15 \
	'echo range_m; awk -v v={v} -v a={degrees} "BEGIN { print v * v * sin(a * 3.14159265 / 90) / 9.81 }"'

echo 'A million tasks through a resident worker:'
stealrun --stats --worker --sweep i=1:1000000:1 cat 2>&1 >/dev/null | grep tasks/s

echo 'Tasks that grow longer are logged, and then replayed on 12 simulated ranks (stealrun-timeline.svg):'
stealrun -j40 --joblog stealrun.log --sweep seconds=0.002:0.4:0.002 sleep
stealrun --simulate 12 --joblog stealrun.log --timeline stealrun-timeline.svg | cut -f1,5,6
