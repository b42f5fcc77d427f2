#!/usr/bin/env bats
load ../common

SQUID=$TOP/examples/heart/squid.mmt

# mmt HEADER BODY: write model.mmt. With no more header, the body starts on line 5.
mmt() {
	printf '[[model]]\nc.V = -80%b\n[c]\nt = 0 bind time\n%b\n' "$1" "$2" >model.mmt
}

value() {
	awk -v name="$1" '$1 == name { print $3 }'
}

final() {
	cellrun "${@:2}" --start 0 | column "$1" | tail -n 1
}

refused() {
	run -1 cellgen "$1"
	[[ $output == "cellgen: $1:$2"* ]] || { echo "$output" && false; }
}

@test ".mmt has its own precedence, scopes, continuations and functions" {
	mmt '\ntwice(x) = 2 * x' 'dot(V) = 0
power = 2^3^2 + -2^2 : 60 (a description
logic = if(1 < 2 or 1 < 2 and 2 < 1, 1, 0)
floors = -7 // 2 * 10 + -7 % 3
if = twice(inner) \\\n + (1 [mV] +  # no unit rescales\n 1 [V])
    inner = 4
    note: """not = code\n# nor this"""
[d]
use c.if as alias
x = alias + log(8, 2)
[[script]]
what ( ever'
	cellrun model.mmt --list >list
	[ "$(for name in c.power c.logic c.floors d.x; do value $name <list; done | xargs)" = "60 0 -38 13" ]
}

@test "a file saved on Windows is the same model" {
	{ printf '\357\273\277' && sed 's/$/\r/' "$SQUID"; } >windows.mmt
	cellgen "$SQUID" >clean.h
	cellgen windows.mmt | cmp - clean.h
}

@test "a bad .mmt file gets its line and cause" {
	mmt '' 'dot(V) = (1 +\n  nothing)' && refused model.mmt '6: unknown name "nothing"'
	mmt '' 'a = b\nb = 2 * a\ndot(V) = a' && refused model.mmt '5: cycle: c.a -> c.b -> c.a'
	mmt '' 'dot(V) = 1 + dot(V)' && refused model.mmt '5: cycle: c.V'
	mmt '' 'dot(V) = erf(V)' && refused model.mmt '5: unknown function "erf"'
	mmt '' 'dot(V) = 1\ndot(y) = 1' && refused model.mmt '6: the state c.y has no initial value'
	mmt '' 'dot(V) = a\na = 1\na = 2' && refused model.mmt '7: c.a is defined twice'
	mmt '' 'dot(V) = (1 + 2\n' && refused model.mmt '5: a ( is never closed'
	mmt '' 'dot(V) = log(V)' && refused model.mmt '5: the derivative of c.V is not finite'
	mmt '\nf(x) = f(x)' 'dot(V) = f(1)' && refused model.mmt '6: f calls itself'
	mmt '' "dot(V) = V$(printf ' + V%.0s' {1..4000})" && refused model.mmt '5: c.V is at the end of too long'
}

@test "text from a model stays text" {
	# shellcheck disable=SC1003,SC2016 # it is meant literally
	mmt '\nname: "); exit(3); /* %n ??/ $(touch owned) \\' 'dot(V) = 0 in [*/ "; int x = 1/0; //]'
	run -0 cellrun model.mmt --list
	[[ $output == *'int x = 1/0; //'* ]]
	[ ! -e owned ]
}

@test "0/0 at a removable singularity gives the limit, in float too" {
	mmt '\nc.y = 0' 'dot(V) = 0\nk = 7\nu = (V + 80) / k\nscaled = 3 * (V + 80)\ndot(y) = scaled * 2 / (1 - exp(-u))'
	near "$(final c.y model.mmt --bcl 1 --record y --no-tables)" 42 1e-4
	near "$(final c.y model.mmt --bcl 1 --record y --no-tables --set k=5 --set V=-79.9999)" 30 1e-3
}

@test "a pacemaker's I_st is not taken for its stimulus" {
	mmt '' 'dot(V) = -I_st\nI_st = V / 10'
	near "$(final V model.mmt --bcl 10)" -29.43 0.02
}

@test "a pole or a jump is not smeared by the table" {
	mmt '\nc.y = 0' 'dot(V) = 0\ndot(y) = if(V < -79.9, exp(V / 80), 5) + 1 / (exp(V / 80) + exp(V / 40) - 1) + sqrt(V^2)'
	for v in -79.91 -79.89 -38.45; do
		near "$(final c.y model.mmt --bcl 1 --record y --set V=$v)" \
			"$(final c.y model.mmt --bcl 1 --record y --set V=$v --precision double --no-tables)" 0.5
	done
}

@test "a fast Markov chain is found, stepped as a whole, and conserved" {
	mmt '\nc.a = 1\nc.b = 0\nc.o = 0' 'dot(V) = 0\nk = 2000 * exp(V / 80)
dot(a) = -k * a + b\ndot(b) = k * a - 3 * b + o\ndot(o) = 2 * b - o\nsum = a + b + o'
	[ "$(cellgen model.mmt --explain | grep -c implicit)" = 3 ]
	near "$(final c.sum model.mmt --bcl 100 --record sum)" 1 1e-5
	near "$(final c.o model.mmt --bcl 100 --record o)" 0.666365 1e-5
}

@test "Grandi's fast calcium buffers are found" {
	[ "$(cellgen grandi --explain | awk '$2 == "implicit" { sub(/.*\./, "", $1); print $1 }' | xargs)" = \
		"SLL_j SLL_sl SLH_j SLH_sl Csqn Ca_sr Ca_j Ca_sl" ]
}

@test "a model that float would harm is compiled in double" {
	mmt '\nc.y = 1' 'dot(V) = 0\nbig = 1e6\ndot(y) = -1e-3 * (sqrt((big + y)^2) - big)'
	near "$(final c.y model.mmt --bcl 1000 --record y --sample 100)" 0.36788 1e-4
	cellgen model.mmt --explain | grep -q double
}

@test "CellML is converted across connections, to ms and mV, and paced as the file says" {
	needs EXPAT
	cellrun "$TOP/t/heart/leak.cellml" --sample 1 >trace
	[ "$(tail -n 1 trace | cut -f 1)" = 120 ]
	near "$(awk '$1 == 20 { print $2 }' trace)" -78.6466 0.01
	near "$(awk '$1 == 25 { print $2 }' trace)" -59.5057 0.02
	near "$(final V "$TOP/t/heart/leak.cellml" --stimulus 2 --pulse 100)" -60 0.01
}

@test "CellML 2.0 gives the same" {
	needs EXPAT
	sed -e 's|/1.0#|/2.0#|' -e '/<connection>/d' -e 's|<map_components\(.*\)/>|<connection\1>|' "$TOP/t/heart/leak.cellml" >two.cellml
	cellgen "$TOP/t/heart/leak.cellml" >one.h
	cellgen two.cellml | cmp - one.h
}

@test "a bad CellML file gets its line and cause" {
	needs EXPAT
	spoilt() { sed "$1" "$TOP/t/heart/leak.cellml" >bad.cellml && refused bad.cellml "$2"; }
	spoilt 's|<ci>tau|<ci>tao|' '23: unknown name "tao"'
	spoilt 's|<divide/>|<gcd/>|' '23: unknown function "gcd"'
	spoilt 's|name="E" units="mV"|name="E" units="ms"|' '35: the units of cell.E and given.E do not convert'
	spoilt 's|name="tau" units="ms"|name="tau" units="fortnight"|' '9: unknown unit "fortnight"'
	spoilt 's|<component name="given">|<import/>&|' '6: unsupported: <import>'
	spoilt '30,99d' '30: bad XML'
}

@test "a module needs no compiler, and is the same on every instruction set" {
	cellgen "$SQUID" --method grl2 -o squid.so
	cellrun "$SQUID" --method grl2 --dt 0.01 >wanted
	CC=false cellrun squid.so --dt 0.01 | cmp - wanted
	near "$(SCALEUTILS_ISA=v1 cellrun squid.so --biomarkers | column apd90)" "$(cellrun squid.so --biomarkers | column apd90)" 0.002
	run -1 cellrun squid.so --method rl
	[[ $output == *"made with --method grl2" ]]
	CC=no-such-cc run -1 cellrun "$SQUID"
	[[ $output == *"needs a C compiler"* ]]
}

@test "a module compiles for GPUs" {
	needs CUDA nvcc
	cellgen "$SQUID" --device gpu -o squid.so
	grep -q cell_kernel_gpu squid.so
	near "$(cellrun squid.so --biomarkers | column apd90)" 3.016 0.02
}
