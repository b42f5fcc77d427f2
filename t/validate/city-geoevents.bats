#!/usr/bin/env bats
load ../common

# plant SEED: the bike stream with an event added, just large enough to score 100 against the same month, kind of day
# and hour.  It is at the stations within up to 1 km of one, for 1 to 6 hours.  Its day goes to the file "planted".
plant() {
	zcat "$DATA/city/points/sf-bike-2014.csv.gz" | awk -F , -v seed="$1" '
		function pick(n) { state = state * 48271 % 2147483647; return int(state / 1024) % n }
		function weekend(day) { return (first[month] + day + 1) % 7 >= 5 }
		BEGIN {
			state = seed * 7919; pick(1); pick(1); split("0 31 59 90 120 151 181 212 243 273 304 334 365", first, " ")
			month = 1 + pick(12); day = 1 + pick(28); hours = 1 + pick(6); from = pick(25 - hours); radius = pick(3) * 500
		}
		{ print }
		NR > 1 {
			place = $2 "," $3; d = substr($1, 9, 2) + 0; h = substr($1, 12, 2) + 0
			if (!(place in lat)) { places[count++] = place; lat[place] = $2; lon[place] = $3 }
			if (substr($1, 6, 2) + 0 != month) next
			if (d == day) zone = substr($1, 20)
			if (h >= from && h < from + hours && weekend(d) == weekend(day)) { if (d == day) own[place]++; else others[place]++ }
		}
		END {
			for (d = 1; d <= first[month + 1] - first[month]; d++) days += d != day && weekend(d) == weekend(day)
			centre = places[pick(count)]
			for (i = 0; i < count; i++) {
				p = places[i]
				if (((lat[p] - lat[centre]) * 111195) ^ 2 + ((lon[p] - lon[centre]) * 87880) ^ 2 > radius ^ 2) continue
				inside[k++] = p; n += own[p]; e += (others[p] + 0.5 * hours) / days
			}
			for (; n <= e || n * log(n / e) + e - n < 100; n++)
				printf "2014-%02d-%02dT%02d:30:00%s,%s\n", month, day, from + pick(hours), zone, inside[pick(k)]
			printf "2014-%02d-%02d\n", month, day >"planted"
		}'
}

@test "the three San Jacinto shocks are among the first five, without their magnitudes" {
	zcat "$DATA/city/points/san-jacinto-quakes.csv.gz" | cut -d , -f 1-3 | geoevents --top 5 >events
	while read -r hour lat lon; do
		near "$(awk -v hour="$hour" 'NR == 1 || index($1, hour)' events | column lat)" "$lat" 0.09
		near "$(awk -v hour="$hour" 'NR == 1 || index($1, hour)' events | column lon)" "$lon" 0.1
	done <<-EOF
		2010-07-07T23 33.428 -116.468
		2016-06-10T08 33.437 -116.446
		2013-03-11T16 33.499 -116.452
	EOF
}

@test "an event of score 100 planted among bike trips outranks every natural one" {
	for seed in $(seq "${PLANTINGS:-12}"); do
		best=$(plant "$seed" | geoevents --top 1 | tail -n 1)
		echo "seed $seed, $(cat planted): $best"
		[[ $best == *"$(cat planted)"* ]]
	done
}
