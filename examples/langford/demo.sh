#!/bin/sh
set -eu
here=$(dirname "$0")

echo 'Langford pairings: k other numbers lie between the two k of'
langford --list 7 | head -1
for pairs in 7 8 11 12 15 16; do
	echo "$pairs pairs can be so arranged in $(langford "$pairs") ways"
done
langford --list 16 | awk 'NR % 20000 == 1; NR > 40000 { exit }' | awk -f "$here/arcs.awk" >pairings.svg
