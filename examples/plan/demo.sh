#!/bin/sh
# A tour of schedplan.
set -eu
here=$(dirname "$0")

echo '4000 muscle models on 2 GPUs, which hold 1000 each, and 22 cores:'
printf 'name,speed,capacity,count\ngpu,22,1000,2\ncpu,1,,22\n' | schedplan split 4000 - --svg split.svg -o split.tsv
head -5 split.tsv

printf '\nA grid of 90,000 blocks is mapped onto 32 workers:\n'
awk -v side=300 -f "$here/grid.awk" | schedplan map -k 32 -o old.part || exit 0

printf '\nA hot spot appears, and will stay for 100 steps:\n'
awk -v side=300 -v hot=4 -f "$here/grid.awk" |
	schedplan rebalance --from old.part --steps 100 -k 32 --svg rebalance.svg -o new.part

printf '\nA crowd crosses a city of 4096 blocks (simulated run times):\n'
awk -v side=64 -f "$here/grid.awk" >city.graph
awk -v side=64 -v periods=24 -f "$here/crowd.awk" | schedplan replay --quiet - city.graph -k 20,100 --svg replay.svg

printf '\nWhat more workers do for 5000 tasks of 10 s:\n'
schedplan predict --quiet -k 1,10,100,1000 --svg predict.svg
