#!/bin/sh
# concert.sh [GEOEVENTS OPTIONS]: plant a concert on the tenth of 14 days, and find it from where people arrive.
set -eu
"$(dirname "$0")/town.sh" | citynet --quiet -o town.xml.gz
cat >concert.csv <<TABLE
kind,x,y,day,start,end,people
event,429400,5540900,10,20:00,22:30,400
TABLE
citypop -n 2000 town.xml.gz |
	citysim --quiet town.xml.gz --days 14 --scenario concert.csv --positions - -o days.tsv |
	geoevents --top 3 "$@"
