#!/bin/sh
# check-ins.sh [COUNT [DAYS]]: a made-up table of posts around a town, busier by day, with a crowd of 60 on day 10.
awk -v count="${1:-5000}" -v days="${2:-28}" '
	function uniform() { state = state * 48271 % 2147483647; return state / 2147483647 }
	function bell() { return uniform() + uniform() + uniform() - 1.5 }
	function post(day, hour, lat, lon) {
		printf "%d-%02d-%02dT%02d:%02d:00+01:00,%.5f,%.5f\n", 2026 + int(day / 336), 1 + int(day / 28) % 12, 1 + day % 28, hour, 60 * uniform(), lat, lon
	}
	BEGIN {
		state = 20260101
		print "time,lat,lon"
		for (i = 0; i < count; i++)
			post(int(days * uniform()), 13 + 7 * bell(), 50.08 + 0.04 * bell(), 14.42 + 0.06 * bell())
		for (i = 0; i < 60; i++)
			post(9, 19 + 3 * uniform(), 50.1 + 0.001 * bell(), 14.43 + 0.0015 * bell())
	}'
