#!/bin/sh
# The search for the tree with the least ABC index among all 40 billion of 31 vertices, and far beyond.
set -eu
echo '$ treegen -z 31 | abcmin'
treegen -qz 31 | abcmin | cut -f1-5
echo
echo '$ treeopt 1100'
treeopt 1100 | cut -f1-4
echo
echo '$ treeopt 312 --list | treecat --svg >minimal-abc-312.svg'
treeopt 312 --list | treecat --svg >minimal-abc-312.svg
echo '$ treegen -D4 8 | treecat --svg >octanes.svg'
treegen -q -D4 8 | treecat --svg >octanes.svg
