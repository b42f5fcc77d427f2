# shellcheck shell=bash
# With DATA, the network and commuters are MATSim's Berlin; without, a made-up town's.
if [ -d "${DATA:-}/city" ]; then
	place=Berlin
	zcat "$DATA/city/matsim/berlin/network.xml.gz" >net.xml
	citypop --clone 1 net.xml "$DATA/city/matsim/berlin/plans_hwh_1pct.xml.gz" -o base.plans
	row "citynet, Andorra's .pbf" s "$(seconds "citynet --quiet $DATA/city/osm/andorra.osm.pbf")"
else
	place=town
	"$TOP/examples/city/town.sh" 100 | citynet --quiet -o net.xml
	citypop -n 6000 net.xml | cityroute net.xml -o base.plans
fi
row "citypop, synthetic" persons/s "$(rate 300000 'citypop -n 300000 net.xml')"

citypop --clone 10 --commuters net.xml base.plans -o x10.plans
citypop --clone 1 net.xml x10.plans -o x10.xml
day='citysim --quiet --flow-factor 0.3 --storage-factor 0.3 net.xml'
entries=$($day x10.plans | cut -f 2 | tail -1)
row "citysim, $place x 10, from the stream" entries/s "$(rate "$entries" "$day x10.plans -j 1")"
row "citysim, $place x 10, 2 threads" entries/s "$(rate "$entries" "$day x10.plans -j 2")"
if grep -q ' 1$' "$BUILD/have/mpi.h"; then
	row "citysim, $place x 10, 2 ranks" entries/s "$(rate "$entries" "$MPIEXEC -n 2 $day x10.plans -j 1 </dev/null")"
fi
row "citysim, $place x 10, from XML" s "$(seconds "$day x10.xml -j 1")"

# The same network and trips for SUMO.
sumo_files() {
	awk -F '"' 'BEGIN { print "<nodes>" >"n.xml"; print "<edges>" >"e.xml" }
		/<node / { printf "<node id=\"%s\" x=\"%s\" y=\"%s\"/>\n", $2, $4, $6 >"n.xml" }
		/<link / { printf "<edge id=\"%s\" from=\"%s\" to=\"%s\" length=\"%s\" speed=\"%s\"/>\n", $2, $4, $6, $8, $10 >"e.xml" }
		END { print "</nodes>" >"n.xml"; print "</edges>" >"e.xml" }' net.xml
	netconvert -n n.xml -e e.xml --no-internal-links --junctions.corner-detail 0 -X never -W -o sumo.xml >/dev/null 2>&1
	awk -F '"' 'BEGIN { print "<routes>" } END { print "</routes>" }
		/<activity/ { if (drives) printf "<trip id=\"%d\" depart=\"0\" from=\"%s\" to=\"%s\"/>\n", NR, from, $4; from = $4; drives = 0 }
		/mode="car"/ { drives = 1 }' trips.xml >sumo-trips.xml
}

citypop -n 10000 net.xml -o trips.xml
legs=$(grep -c 'mode="car"' trips.xml)
! command -v duarouter >/dev/null || sumo_files
row "cityroute, $place, $legs legs, XML in and out" routes/s "$(rate "$legs" 'cityroute -j 1 --xml net.xml trips.xml')" \
	duarouter "$(rate "$legs" 'duarouter -n sumo.xml -r sumo-trips.xml -o routes.xml --alternatives-output NUL \
		--routing-algorithm CH --ignore-errors -X never -W --no-step-log')"
