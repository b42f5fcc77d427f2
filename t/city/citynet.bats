#!/usr/bin/env bats
load ../common

# way ID 'NODE...' KEY=VALUE...
way() {
	local node tag
	printf '<way id="%s">' "$1"
	for node in $2; do printf '<nd ref="%s"/>' "$node"; done
	for tag in "${@:3}"; do printf '<tag k="%s" v="%s"/>' "${tag%%=*}" "${tag#*=}"; done
	echo '</way>'
}

# Node 1 is where the equator meets the middle of UTM zone 31; a thousandth of a degree north is 110.53 m on the map.
map() {
	echo '<osm><node id="3" lat="0.002" lon="3"/><node id="1" lat="0" lon="3"/><node id="2" lat="0.001" lon="3"/>'
	echo '<node id="4" lat="0.001" lon="3.001"/><node id="5" lat="0.003" lon="3"/><node id="6" lat="0" lon="3.002"/>'
	cat
	echo '</osm>'
}

links() {
	awk -F '"' '/<link / { print $2, $4, $6, $8, $10, $12, $14 }'
}

@test "a way is one link each way between its junctions, in metres" {
	way 7 '1 2 3' highway=primary maxspeed=50 lanes=4 | map | citynet >net.xml
	[ "$(links <net.xml)" = $'7_0f 1 3 221.06 12.5000 3000.0 2.0\n7_0r 3 1 221.06 12.5000 3000.0 2.0' ]
	grep -q '<node id="1" x="500000.00" y="0.00"/>' net.xml
	grep -q EPSG:32631 net.xml
}

@test "one-way streets keep their direction, and what cannot be left or used is dropped" {
	{
		way 7 '1 2 3 99' highway=residential oneway=yes
		way 8 '1 4 3' highway=residential oneway=-1 maxspeed='40 mph'
		way 9 '3 5' highway=motorway
		way 10 '4 6' highway=footway
		way 11 '1 6' highway=residential access=no
	} | map | gzip | citynet 2>note | links | cut -d ' ' -f 1-3,5 >got
	[ "$(cat got)" = $'7_0f 1 3 4.1667\n8_0r 3 1 17.8816' ]
	grep -q 'left out 1 links' note
}

@test "a roundabout is one-way, and a loop gets a second node" {
	[ "$(way 7 '1 4 3 2 1' highway=tertiary junction=roundabout | map | citynet | links | cut -d ' ' -f 2,3)" = $'1 3\n3 1' ]
}

@test "GMNS is read in its units, with capacity per lane" {
	mkdir gmns
	printf 'short_length,long_length,speed,crs\nfoot,mile,mph,3735\n' >gmns/config.csv
	printf 'node_id,x_coord,y_coord\na,0,0\nb,5280,0\n' | gzip >gmns/node.csv.gz
	printf 'link_id,from_node_id,to_node_id,directed,length,capacity,free_speed,lanes\na b,a,b,FALSE,1,900,25,2\n' >gmns/link.csv
	citynet gmns -o miles.xml
	[ "$(links <miles.xml)" = $'a_b a b 1609.34 11.1760 1800.0 2.0\na_br b a 1609.34 11.1760 1800.0 2.0' ]
	sed -i s/,1,900/,5280,900/ gmns/link.csv
	citynet gmns | cmp - miles.xml
	sed -i s/,5280,900/,99000,900/ gmns/link.csv
	run -1 citynet gmns
	[[ $output == *"times the distances between their nodes"* ]]
}

@test "a map that is cut short or has no roads leaves no file" {
	run -1 citynet -o net.xml < <("$TOP/examples/city/town.sh" | head -c 50000)
	[[ $output == *"cut short"* ]]
	run -1 citynet -o net.xml < <(way 7 '1 2' highway=path | map)
	[[ $output == *"has no roads"* ]]
	[ ! -e net.xml ]
}
