#!/bin/sh
# run.sh [NETWORK.inp READINGS ZONES DIAMETERS [GAOPT_OPTION...]]: calibrate the leaks and the roughness of a water
# network against heads (f1, m) and flows (f2, m3/h) at once.  leak.c describes the arguments.
#
# Any gravity network saved by EPANET in CMH will do, such as the Hanoi benchmark of LeakDB
# (github.com/KIOS-Research/LeakDB); the readings are your loggers'.  The sample is made up.
set -eu
here=$(dirname "$0")
[ $# -gt 0 ] || set -- "$here/sample-network.inp" "$here/sample-readings.tsv" J1,J4 250,0 --budget 300
network=$1 readings=$2 zones=$3 diameters=$4
shift 4

${CC:-cc} -O2 -o leak "$here/leak.c" -lm
{
	echo name,low,high
	echo "$zones" | tr , '\n' | sed 's/.*/leak_&,0,15/'
	echo "$diameters" | tr , '\n' | sed 's/.*/roughness_&,80,140/'
} | gaopt --vars - --objectives 2 --worker --log leakage.tsv --plot leakage.svg "$@" \
	-- ./leak "$network" "$readings" "$zones" "$diameters"
