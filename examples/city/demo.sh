#!/bin/sh
# A tour of the city tools.
set -eu
here=$(dirname "$0")
command -v cityroute >/dev/null || { echo "The city tour needs a build with METIS (libmetis-dev)." && exit 0; }

echo 'A made-up town of 100,000 people, of whom 30% are simulated. Day by day, they learn to avoid its jams:'
"$here/town.sh" 40 | citynet -o city.xml.gz
citypop -n 30000 city.xml.gz | citysim city.xml.gz --flow-factor 0.3 --storage-factor 0.5 --days 6 --map congestion.nrrd --bin 1800
if command -v fieldplot >/dev/null; then
	fieldplot --size 800 --fps 4 congestion.nrrd -o congestion.gif
	fieldplot --size 800 --frame 8 --title 'The morning peak' congestion.nrrd -o congestion.png
fi
rm congestion.nrrd

printf '\nA concert is planted at 429400, 5540900 on 10 January, and found from arrivals alone:\n'
"$here/concert.sh" --svg concert.svg
