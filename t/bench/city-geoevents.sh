# shellcheck shell=bash
row "quadtree of a million points" s "$("$BUILD/t/bench/city/quadtree_million")"
for posts in 20000 2000000; do
	"$TOP/examples/city/check-ins.sh" $posts 336 >posts.csv
	row "geoevents, $posts posts over a year" posts/s "$(rate $posts 'geoevents posts.csv')"
done
