#!/usr/bin/env bats
# shellcheck disable=SC2154 # run sets stderr
load ../common
load helpers

setup() {
	enter_scratch
	corridor >net.xml
}

@test "a free link costs its time and a second, the first link a second, and the last its time" {
	drivers 1 | citysim net.xml >summary
	# Entries at 101, 112 and 123 s, into links 2, 3 and 4.
	[ "$(cat summary)" = $'trips\tentries\ttrip_seconds\tforced\tlast\tchecksum\n1\t3\t43\t0\t143\t1030' ]
}

@test "cars leave in falling order of id, and pass a bottleneck at its capacity" {
	corridor 900 >net.xml
	[ "$(drivers 3 | citysim net.xml --trips - | words arrive_s)" = "151 147 143" ]
	[ "$(drivers 3 | citysim net.xml --trips - --flow-factor 4 | words arrive_s)" = "145 144 143" ]
}

@test "a full link blocks, until a car has been stuck for long enough" {
	corridor 36 >net.xml
	[ "$(drivers 20 | citysim net.xml --stuck-time 100000 | column forced)" = 0 ]
	[ "$(drivers 20 | citysim net.xml | column forced)" -ge 4 ]
}

@test "other modes are teleported, and those still travelling are counted" {
	drivers 1 | sed 's/"car"/"walk"/' >walker.xml
	run -0 --separate-stderr citysim net.xml walker.xml --trips -
	[ "$(column arrive_s <<<"$output")" = 724 ]
	[[ $stderr == *"teleported 1 legs: 1 by other modes"* ]]
	drivers 2 >two.xml
	run -0 citysim net.xml two.xml --end-time 143
	[[ $output == *"1 agents were still travelling at 00:02:23"* ]]
}

@test "a trip's events are MATSim's, with ids kept as text" {
	drivers 1 'in a b out' | sed 's/id="1"/id="\&lt;\&quot;\&#233;"/' | citysim net.xml --events events.xml
	[ "$(cut -sd '"' -f 4 events.xml | sed 1,2d | paste -sd ,)" = "actend,departure,PersonEntersVehicle,vehicle enters \
traffic,left link,entered link,left link,entered link,left link,entered link,vehicle leaves traffic,\
PersonLeavesVehicle,arrival,actstart" ]
	grep -qF '<event time="112.0" type="entered link" link="b" vehicle="&lt;&quot;é"  />' events.xml
}

@test "link times, districts and positions tell the same story" {
	printf 'zone,x,y\nwest,0,0\neast,600,0\n' >zones.csv
	drivers 3 | citysim net.xml --bin 120 --links links --zones zones.csv --districts districts --positions positions
	grep -qx $'a\t0\t120\t3\t12.0' links
	[ "$(words present <districts), $(words inflow <districts), $(words outflow <districts)" = "0 0 0 3, 0 0 0 3, 3 0 0 0" ]
	[ "$(sed -n 2p positions)" = $'143\t600.0\t0.0\t3\twork' ]
}

@test "a MATSim config gives files and factors, and the rest is listed" {
	mkdir study
	corridor 900 >study/roads.xml
	drivers 3 >study/plans.xml
	cat >study/config.xml <<-XML
		<config><module name="network"><param name="inputNetworkFile" value="roads.xml"/></module>
		<module name="plans"><param name="inputPlansFile" value="plans.xml"/></module>
		<module name="qsim"><param name="flowCapacityFactor" value="4"/><param name="endTime" value="00:00:00"/>
		<param name="snapshotperiod" value="0"/></module><module name="scoring"><parameterset type="x"/></module></config>
	XML
	run -0 --separate-stderr citysim study/config.xml
	[ "$(column last <<<"$output")" = 145 ]
	[ "$stderr" = "citysim: ignored in the MATSim config: qsim.snapshotperiod, scoring" ]
	[ "$(citysim study/config.xml --flow-factor 1 | column last)" = 151 ]
}

@test "cars go round a closure where they can, and wait where they cannot" {
	needs METIS
	drivers 1 >one.xml
	[ "$(printf 'kind,link\nclosure,a\n' | citysim net.xml one.xml --scenario - | column last)" = 174 ]
	[ "$(printf 'kind,link,end\nclosure,b,0:10\n' | citysim net.xml one.xml --scenario - | column last)" = 621 ]
	[ "$(printf 'kind,link,start\nclosure,a,1:00\n' | citysim net.xml one.xml --scenario - | column last)" = 143 ]
}

@test "a change of capacity acts like a narrower road, on its day alone" {
	needs METIS
	printf 'kind;link;factor;day\nCapacity;a;0,25;2\n' >scenario.csv
	[ "$(drivers 3 | citysim net.xml --scenario scenario.csv --days 3 --reroute 0 | words last)" = "145 151 145" ]
}

@test "rerouting shrinks the gap, and the saved plans repeat the last day" {
	needs METIS
	corridor 360 >net.xml
	drivers 200 | citysim net.xml --days 12 --reroute 0.15 --save-plans saved.xml --bin 60 >days
	[ "$(tail -1 days | cut -f 4)" -lt $(($(sed -n 2p days | cut -f 4) / 2)) ]
	column gap <days | awk 'NR == 1 { first = $1 } END { exit !($1 < first / 2) }'
	[ "$(citysim net.xml saved.xml | tail -1)" = "$(tail -1 days | cut -f 2-7)" ]
}

@test "contacts are counted at activities, and pass things on by their chance" {
	drivers 4 >four.xml
	[ "$(citysim net.xml four.xml --spread 0 | cut -f 7,8 | tail -1)" = $'12\t1' ]
	[ "$(citysim net.xml four.xml --spread 1 --contacts passed | column reached)" = 4 ]
	[ "$(column to <passed | sort -u | wc -l)" = 3 ]
	drivers 400 >many.xml
	# Only the 200 carriers are contagious.  Each meets the others twice: 200 (1 - 0.998^400) more are reached.
	near "$(citysim net.xml many.xml --spread 0.002 --carriers 200 --contagious 100,200 | column reached)" 310 25
}

@test "a planted concert is found through a pipe" {
	needs METIS
	"$TOP/examples/city/concert.sh" | head -2 >found
	[[ $(column start <found) == 1970-01-10T1[89]* ]]
	near "$(column x <found)" 429400 100
	near "$(column y <found)" 5540900 100
}

@test "the map shows the jam, and the loads can be replayed" {
	needs fieldplot schedplan
	rush
	citysim town.xml rush.plans --bin 120 --map map.nrrd --loads loads --graph graph >summary
	fieldplot map.nrrd --above 50 --frame 2 --size 64 -o jam.png 2>notes
	[ ! -s notes ]
	[ "$(column load <loads | awk '{ sum += $1 } END { print sum }')" = "$(column entries <summary)" ]
	[ "$(schedplan replay loads graph -k 4,8 | wc -l)" = 3 ]
}

@test "bad scenarios and usage are refused by cause" {
	drivers 1 >one.xml
	run -1 citysim net.xml one.xml --scenario - <<<$'kind,link\nparade,a'
	[[ $output == *'stdin:2: the kind is closure, capacity or event, not "parade"' ]]
	run -1 citysim net.xml one.xml --scenario - <<<$'kind,link,start,end\nclosure,a,23:00,1:00'
	[[ $output == *"the end must be after the start"* ]]
	run -1 citysim net.xml one.xml --scenario - <<<$'kind,link,begin\nclosure,a,7:00'
	[[ $output == *'unknown column "begin"'* ]]
	run -1 citysim net.xml one.xml --zones - <<<$'zone,x,y\nwest,1,2\nTotal,1,2'
	[[ $output == *"a row of sums"* ]]
	run -2 citysim net.xml one.xml --trips - --links -
	run -2 citysim net.xml one.xml --end-time 200:00
	run -1 citysim net.xml one.xml --trips one.xml
	drivers 1 | cmp - one.xml
}
