#!/bin/sh
# A tour of the city tools.
set -eu
here=$(dirname "$0")

echo 'A made-up town of 30,000 people. Day by day, they learn to avoid its jams:'
"$here/town.sh" 40 | citynet -o city.xml.gz
citypop -n 30000 city.xml.gz | citysim city.xml.gz --days 8 --map congestion.nrrd --bin 1800 || exit 0
if command -v fieldplot >/dev/null; then
	fieldplot --colours heat --range -15,100 --fps 4 congestion.nrrd -o congestion.gif
	fieldplot --colours heat --range -15,100 --frame 7 --title 'The morning peak' congestion.nrrd -o congestion.png
fi
rm congestion.nrrd

printf '\nA concert is planted at 429400, 5540900 on 10 January, and found from arrivals alone:\n'
"$here/concert.sh" --svg concert.svg
