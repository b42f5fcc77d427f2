# A corridor of links in, a, b and out, with a slow detour d1, d2 around a.  a and b take 10 s, and the others 20 s.
# corridor [CAPACITY OF a PER HOUR]
corridor() {
	cat <<-XML
		<?xml version="1.0"?>
		<!DOCTYPE network SYSTEM "http://www.matsim.org/files/dtd/network_v1.dtd">
		<network><nodes>
		<node id="0" x="0" y="0"/><node id="1" x="200" y="0"/><node id="2" x="300" y="0"/>
		<node id="3" x="400" y="0"/><node id="4" x="600" y="0"/><node id="5" x="250" y="200"/>
		</nodes><links capperiod="01:00">
		<link id="in" from="0" to="1" length="200" freespeed="10" capacity="36000" permlanes="1"/>
		<link id="a" from="1" to="2" length="100" freespeed="10" capacity="${1:-3600}" permlanes="1"/>
		<link id="b" from="2" to="3" length="100" freespeed="10" capacity="3600" permlanes="1"/>
		<link id="out" from="3" to="4" length="200" freespeed="10" capacity="3600" permlanes="1"/>
		<link id="d1" from="1" to="5" length="200" freespeed="10" capacity="3600" permlanes="1"/>
		<link id="d2" from="5" to="2" length="200" freespeed="10" capacity="3600" permlanes="1"/>
		<link id="back" from="4" to="0" length="600" freespeed="30" capacity="3600" permlanes="1"/>
		</links></network>
	XML
}

# drivers COUNT [ROUTE]: persons 1 to COUNT leave "in" for "out" at 100 s.
drivers() {
	local person
	echo '<population>'
	for person in $(seq "$1"); do
		echo "<person id=\"$person\"><plan><activity type=\"home\" link=\"in\" end_time=\"00:01:40\"/>"
		echo "<leg mode=\"car\"><route type=\"links\">${2-in a b out}</route></leg>"
		echo '<activity type="work" link="out"/></plan></person>'
	done
	echo '</population>'
}

# rush: town.xml, and in rush.plans 1500 people who drive, walk and drive on within a few minutes, which jams it.
rush() {
	needs METIS
	"$TOP/examples/city/town.sh" 10 | citynet --quiet -o town.xml
	awk -F '"' '
		function pick(n) { state = state * 48271 % 2147483647; return int(state / 64) % n }
		function stop(timing) { printf "<activity type=\"a\" link=\"%s\" %s/>", links[pick(count)], timing }
		/<link / { links[count++] = $2 }
		END {
			state = 7; print "<population>"
			for (p = 0; p < 1500; p++) {
				printf "<person id=\"%d\"><plan>", p
				stop("end_time=\"" pick(40) "\""); printf "<leg mode=\"car\"/>"
				stop("max_dur=\"" pick(3) "\""); printf "<leg mode=\"%s\" trav_time=\"%d\"/>", pick(2) ? "walk" : "car", pick(3)
				stop("max_dur=\"" pick(3) * 40 "\""); printf "<leg mode=\"car\"/>"
				stop(""); print "</plan></person>"
			}
			print "</population>"
		}' town.xml | cityroute town.xml -o rush.plans
}

# words NAME: that column of the table on stdin, on one line.
words() {
	column "$1" | paste -sd ' '
}
