#!/usr/bin/env bats
load ../common

setup() {
	enter_scratch
	"$TOP/examples/city/check-ins.sh" >posts.csv
}

@test "the quadtree tiles its area, conserves weight and keeps a spot whole" {
	run -0 unit city/quadtree
}

@test "a crowd is found at its place and hours, far above chance" {
	geoevents posts.csv --top 2 >events
	[ "$(column start <events | head -n 1)" = 2026-01-10T19:00:00+01:00 ]
	[ "$(column end <events | head -n 1)" = 2026-01-10T22:00:00+01:00 ]
	near "$(column lat <events | head -n 1)" 50.1 0.0005
	near "$(column lon <events | head -n 1)" 14.43 0.0007
	near "$(column count <events | head -n 1)" 60 3
	near "$(column p <events | head -n 1)" 0.0357 0.0001
	near "$(column score <events | tail -n 1)" 0 25
}

@test "the count is that of the posts in the printed circle and hours" {
	geoevents posts.csv --top 5 | tail -n +2 >events
	[ "$(wc -l <events)" = 5 ]
	while read -r start end lat lon radius count _; do
		inside=$(awk -F , -v start="$start" -v end="$end" -v lat="$lat" -v lon="$lon" -v radius="$radius" '
			$1 >= start && $1 < end && ($2 - lat) ^ 2 + (($3 - lon) * cos(($2 + lat) / 114.59156)) ^ 2 <= (radius / 111195.08) ^ 2' posts.csv | wc -l)
		[ "$inside" = "$count" ]
	done <events
}

@test "a crowd that comes every day is usual" {
	for day in $(seq -w 1 28); do sed -n "s/^2026-01-10/2026-01-$day/p" <(tail -n 60 posts.csv); done >crowds
	near "$(head -n -60 posts.csv | cat - crowds | geoevents --top 1 | column score)" 0 25
}

@test "the order of the rows, and a stray row from long ago, change nothing" {
	geoevents posts.csv --top 3 >wanted
	{ head -n 1 posts.csv && tail -n +2 posts.csv | sort -t , -k 3; } | geoevents --top 3 | cmp - wanted
	echo 1970-01-01T00:00:00Z,50.08,14.42 >>posts.csv
	geoevents posts.csv --top 2 >events
	[ "$(cut -f 1,2 events | head -n 2)" = "$(cut -f 1,2 wanted | head -n 2)" ]
	near "$(column score <events | tail -n 1)" 0 25
}

@test "dates are read in their common spellings" {
	sed -i 's/+01:00//' posts.csv
	geoevents posts.csv --top 3 >wanted
	tail -n +2 posts.csv | cut -d , -f 1 >dates
	tail -n +2 posts.csv | cut -d , -f 2,3 | tr , '\t' >places
	for form in '%F %T.250' '%d.%m.%Y %R' '%d/%m/%y %T' '%-m/%-d/%Y %-I:%M %p' '%b %-d, %Y %R' '%d-%b-%y %R' \
		'%Y%m%dT%H%M%S' '%s' '%s000'; do
		echo "$form"
		{ printf 'Timestamp\tLatitude\tLng\n' && LC_ALL=C date -u -f dates "+$form" | paste - places; } | geoevents --top 3 | cmp - wanted
	done
	sed '1s/time/date,time/; 2,$s/T/,/' posts.csv | geoevents --top 3 | cmp - wanted
}

@test "what could be read in two ways, or in none, is refused" {
	run -1 geoevents <<<$'time,x,y\n03/04/2014 10:00,0,0'
	[[ $output == *"give --dates dmy or mdy" ]]
	run -0 geoevents --dates mdy <<<$'time,x,y\n03/04/2014 10:00,0,0'
	run -1 geoevents <<<$'time,x,y\n41640.5,0,0'
	[[ $output == *"a spreadsheet's days"* ]]
	run -1 geoevents <<<$'time,x,y\n2014-02-30,0,0'
	[[ $output == 'geoevents: stdin:2: "2014-02-30" is no date'* ]]
	run -1 geoevents <<<$'time,lat,lon\n2014-02-03,122,37'
	[[ $output == *"stdin:2: there is no latitude 122"* ]]
	run -1 geoevents <<<$'time,x,y\n1014-02-03,0,0\n2014-02-03,0,0'
	[[ $output == *"the limit is 500" ]]
}

@test "a single day in metres is answered in metres" {
	awk 'BEGIN { print "time x y"; for (i = 0; i < 3000; i++) print i * 7919 % 86400, i * 613 % 5003, i * 331 % 4999
		for (i = 0; i < 80; i++) print 72000 + i, 1200 + i % 9, 3400 + i % 7 }' | geoevents --top 1 >events
	[ "$(column start <events)" = 1970-01-01T20:00:00 ]
	near "$(column x <events)" 1204 30
	near "$(column y <events)" 3403 30
}

@test "events come as GeoJSON, longitude first, and as a map" {
	run -0 --separate-stderr geoevents posts.csv --top 2 --geojson - --svg map.svg
	[[ ${lines[1]} == *'"coordinates": [14.4'*', 50.'*'"rank": 1'* ]]
	grep -q '2026-01-10T19:00, 3 h' map.svg
	run -1 geoevents posts.csv -o out --svg ./out
	[[ $output == *"is named for two outputs" ]]
}
