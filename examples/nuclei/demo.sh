#!/bin/sh
set -eu
here=$(dirname "$0")

# show FIELDS: those columns of the table on stdin, rounded.
show() {
	cut -f "$1" | awk '{ for (i = 1; i <= NF; i++) printf $i ~ /^[-0-9]/ ? "%12.5g" : "%12s", $i; print "" }'
}

echo 'A nucleus melts into stellar matter:'
printf '%s\n' T 0 5 8 10 11 >temperatures.tsv
nuclei --nb 0.02 --A 200 --Ye 0.3 temperatures.tsv | show 1,4,12,20,21,24
nuclei --nb 0.02 --A 200 --Ye 0.3 temperatures.tsv --profile -o profiles.tsv
gnuplot "$here/profiles.gp"

echo 'The inner crust of a neutron star:'
printf '%s\n' nb 0.002 0.02 0.06 0.08 | nuclei --optimal --beta --T 0 | show 1,3,5,7,8,25
