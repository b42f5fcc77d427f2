#!/bin/sh
# published-search.sh [N1:N2]: the exhaustive search of Furtula et al. (2012) for the trees
# with the least ABC index, and the orders at which the conjectures drawn from it fail.
set -eu
orders=${1:-23:31}

echo 'All trees of each order, and the least ABC index among them:'
abcmin -n "$orders" | cut -f1-5
treeopt "$orders" --list | treecat --svg >minimal-trees.svg

# Count a tree's hubs from its degrees, such as "44^1 4^44 3^1 2^133 1^133".
echo
echo 'The first minimal tree with two hubs (degrees above 5):'
treeopt 40:500 | awk -F '\t' 'NR > 1 && !found {
	hubs = 0
	for (i = split($4, groups, " "); i > 0; i--) {
		split(groups[i], group, "^")
		if (group[1] > 5) hubs += group[2]
	}
	if (hubs > 1) { print $1, $2, $4; found = 1 }
}'

echo
echo 'At 312 one branch of the hub forks again, which no conjectured shape does; at 422 the hub itself splits:'
for n in 311 312 421 422; do treeopt "$n" | tail -1 | cut -f1,2,4; done
for n in 311 312 421 422; do treeopt "$n" --list; done | treecat --svg >one-hub-fails.svg
echo
echo 'Drawn in minimal-trees.svg and one-hub-fails.svg.'
