#!/usr/bin/env bats
# citypop, cityroute, and the two forms of plans.
load ../common
load helpers

setup() {
	enter_scratch
	corridor >net.xml
}

as_xml() {
	citypop --clone 1 --xml net.xml "$@"
}

@test "routes are as cheap as an exhaustive search's" {
	needs METIS
	unit city/routes
}

@test "legs are routed at free speed, or on given times, and a route that is there stays" {
	needs METIS
	printf 'link,start,end,travel_s\na,0:00,0:15,500\n' >times.csv
	drivers 1 '' | cityroute net.xml --xml | grep -q '>in a b out<'
	drivers 1 '' | cityroute net.xml --xml --times times.csv | grep -q '>in d1 d2 b out<'
	drivers 1 '' | sed s/00:01:40/1:00/ | cityroute net.xml --xml --times times.csv | grep -q '>in a b out<'
	drivers 1 'in d1 d2 b out' | cityroute net.xml --xml | grep -q '>in d1 d2 b out<'
	drivers 1 'in d1 d2 b out' | cityroute net.xml --xml --all | grep -q '>in a b out<'
}

@test "a leg that no route can serve is counted, and then teleported" {
	needs METIS
	sed -i 's/id="b"/& modes="bike,carpool"/' net.xml
	drivers 1 '' | cityroute net.xml 2>notes | citysim net.xml 2>>notes
	grep -q '1 car legs have no route' notes
	grep -q '1 by car that have no route' notes
}

@test "version 4 lists nodes, and the selected plan counts" {
	as_xml >got.xml <<-XML
		<?xml version="1.0"?><!DOCTYPE plans [ <!ENTITY unused "a>b"> ]>
		<plans><!-- <person id="no"> --><person id='1'>
		<plan selected="no"><act type="home" link="b"/></plan>
		<plan selected = "yes"><act type="home" link="in" end_time="0:01:39.5"/>
		<leg mode="car"><route> 1 <![CDATA[2]]>
		3 </route></leg><act type="work" link="out"></act></plan></person></plans>
	XML
	drivers 1 | as_xml | cmp - got.xml
}

@test "an activity with no link takes its route's end, or the nearest link" {
	drivers 1 | sed 's/link="in"/x="290" y="1"/; s/link="out"/x="0" y="0"/' | as_xml | grep -q '>in a b out<'
	drivers 1 '' | sed 's/link="in"/x="280" y="-5"/' | as_xml | grep -q 'type="home" link="a" x="280.00" y="-5.00"'
}

@test "plans pass through the stream, gzip and XML unchanged" {
	rush
	cityroute town.xml rush.plans -o rush.xml.gz
	cityroute town.xml rush.xml.gz -j 3 | cmp - rush.plans
}

@test "the stored stream of version 1 still opens" {
	drivers 2 | as_xml | cmp - <(as_xml "$TOP/t/city/stored.plans")
}

@test "broken plans are refused with their line and cause" {
	refused() {
		run -1 citysim net.xml < <(drivers 2 | sed "$1")
		[[ $output == *"$2"* ]]
	}
	refused 's/in a b/in b/' 'stdin:4: person 1: the route cannot go from link in to link b'
	refused 's/b out</b</' 'the route does not end at the link of the next activity'
	refused 's/link="out"/link="gone"/' 'the network has no link gone'
	refused 's/00:01:40/noon/' 'stdin:2: end_time="noon" is no time'
	refused 's/ end_time="[^"]*"//' 'neither an end time nor a duration'
	refused 's/id="2"/id="1"/' 'there are two persons 1'
	refused 's,</leg>,,' 'closes another element'
	refused '$ d' 'the file is cut short'
}

@test "a stream that is cut short, or is for another network, is refused" {
	drivers 2 | citypop --clone 1 net.xml -o two.plans
	run -1 citysim net.xml < <(head -c -44 two.plans)
	[[ $output == *"the plans are cut short" ]]
	run -1 citysim <(sed /back/d net.xml) two.plans
	[[ $output == *"made for another network"* ]]
	corridor 900 | citysim - two.plans
}

@test "a synthetic population depends on its seed alone, and gets home again" {
	"$TOP/examples/city/town.sh" 12 | citynet -o net.xml
	citypop -n 500 net.xml -o first.xml
	citypop -n 500 net.xml --xml | cmp - first.xml
	run -1 cmp -s first.xml <(citypop -n 500 net.xml --xml --seed 2)
	[ "$(grep -c 'type="home"' first.xml)" = 1000 ]
	near "$(grep -c 'type="work"' first.xml)" 300 40
}

@test "demand becomes persons, with fractions carried on and zones kept" {
	printf 'zone,x,y\nwest,100,0\nmid,290,0\neast,500,0\n' >zones.csv
	printf 'origin,destination,trips,start,end\nwest,east,1.4,7:00,7:10\nwest,east,1.4,7:00,7:10\n' >od.csv
	citypop --od od.csv --zones zones.csv --one-way --xml net.xml >plans.xml
	[ "$(grep -c 'type="home" link="in".*end_time="07:0' plans.xml) $(grep -c 'type="work" link="out"' plans.xml)" = "3 3" ]
	[ "$(citypop --od od.csv --zones zones.csv -n 50 --xml net.xml | grep -c '<leg')" = 100 ]
	run -1 citypop --od - --zones zones.csv --xml net.xml <<<$'origin,destination,trips\nwest,north,1'
	[[ $output == *'stdin:2: there is no zone "north"' ]]
}

@test "clones keep their routes, and commuters get their fixed hours" {
	[ "$(drivers 2 | citypop --clone 3 net.xml | citysim net.xml --trips - | words person)" = "1_0 1_1 1_2 2_0 2_1 2_2" ]
	[ "$(drivers 2 | sed '3 s/car/walk/' | citypop --clone 3 --commuters net.xml | citysim net.xml --trips - |
		words depart_s)" = "21600 29519 26638" ]
}
