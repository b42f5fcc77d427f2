#!/usr/bin/env bats
load ../common

POINT=(--nb 0.01 --T 5 --A 200 --Ye 0.3)

# has COLUMN WANTED TOLERANCE: in the one row of $output.
has() {
	near "$(column "$1" <<<"$output")" "$2" "$3"
}

state() {
	column state <<<"$output" | xargs
}

# slope COLUMN STEP: the central difference over rows 2 and 3 of $output.
slope() {
	column "$1" <<<"$output" | awk -v step="$2" 'NR == 2 { low = $1 } NR == 3 { printf "%.9g\n", ($1 - low) / (2 * step) }'
}

first() {
	column "$1" <<<"$output" | head -1
}

calc() {
	awk "BEGIN { printf \"%.12g\\n\", $1 }"
}

@test "a warm nucleus in its gas, on every instruction set" {
	for isa in v1 v3 v4; do
		SCALEUTILS_ISA=$isa nuclei "${POINT[@]}" >/dev/null 2>&1 || [ "$isa" = v1 ] || continue
		SCALEUTILS_ISA=$isa run -0 nuclei "${POINT[@]}"
		[ "$(state)" = cluster ]
		has E -863.960 0.02
		has dF -541.543 0.02
		has rn 5.5696 0.001
		has rp 5.2603 0.001
		SCALEUTILS_ISA=$isa unit nuclei/gases
	done
}

@test "a cold nucleus in a neutron gas" {
	run -0 nuclei --nb 0.02 --T 0 --A 600 --Z 42
	has dE -706.468 0.02
	has gp 0 0
	has entropy 0 0
}

@test "heat makes a nucleus metastable, then dissolves it, up to 140 MeV" {
	run -0 nuclei --nb 0.00849 --A 168 --Ye 0.448 <<<$'T\n7\n8.09\n10\n25\n140'
	[ "$(state)" = "cluster metastable uniform uniform uniform" ]
	[ "$(column dF <<<"$output" | tail -3 | xargs)" = "0 0 0" ]
}

@test "matter of one kind of nucleon is uniform" {
	run -0 nuclei --nb 0.01 --A 100 <<<$'T,Ye\n0,0\n2,0\n2,1'
	[ "$(state)" = "uniform uniform uniform" ]
}

@test "a drop of too much charge is called a shell" {
	run -0 nuclei --nb 0.002 --T 0 --A 2400 --Ye 0.24
	[ "$(state)" = shell ]
}

@test "a drop that only the coarsest grid holds does not spoil the answer" {
	run -0 nuclei --nb 0.072 --A 200 --Ye 0.5 <<<$'T\n0.5\n1'
	near "$(first dF)" "$(column dF <<<"$output" | tail -1)" 0.05
}

@test "a dripping proton gas in a vast cell converges" {
	run -0 nuclei --nb 4.26e-10 --T 0 --A 305.8 --Ye 0.696
	[ "$(state)" = cluster ]
}

@test "entropy, pressure and chemical potentials are the derivatives of the free energy" {
	for electrons in tf uniform; do
		run -0 nuclei --electrons $electrons --nb 0.01 --A 200 --Ye 0.3 <<<$'T\n5\n4.95\n5.05'
		near "$(slope ftot 0.05)" "-$(first entropy)" 2e-4
		near "$(calc "$(first F) - 5 * $(slope F 0.05)")" "$(first E)" 0.05
		run -0 nuclei --electrons $electrons --T 5 --A 200 --Ye 0.3 <<<$'nb\n0.01\n0.0099\n0.0101'
		near "$(calc "$(slope ftot 0.0001) * 0.01^2")" "$(first P)" 1e-5
		# One neutron more or less, in the same volume.
		run -0 nuclei --electrons $electrons --T 5 --Z 60 <<<$'nb,A\n0.01,200\n0.00995,199\n0.01005,201'
		near "$(slope F 1)" "$(first mun)" 1e-3
	done
	run -0 nuclei --T 5 <<<$'nb,A,Z\n0.01,200,60\n0.00995,199,59\n0.01005,201,61'
	mue=$(nuclei --uniform --nb 0.01 --T 5 --Ye 0.3 | column mue)
	near "$(calc "$(slope F 1) + $mue")" "$(first mupe)" 2e-3
}

@test "lead in vacuum, in each model" {
	for pair in DD2:1555.665 TW99:1549.376 DD2TF:1623.117; do
		run -0 nuclei --isolated --A 208 --Z 82 --model "${pair%:*}"
		has B "${pair#*:}" 0.02
	done
}

@test "past the drip lines a nucleus in vacuum has no numbers" {
	run -0 nuclei --isolated --A 100 <<<$'Z\n0\n15\n44\n52\n90'
	[ "$(state)" = "unbound unbound bound metastable unbound" ]
	[ "$(first B)" = nan ]
}

@test "uniform matter alone is at saturation" {
	run -0 nuclei --uniform </dev/null
	has nb 0.1490763 1e-7
	has P 0 1e-9
	has E0 -16.02258 1e-5
	has K 242.723 1e-3
	has J 31.67 1e-3
	has L 55.0335 1e-3
	has Tc 13.72 0.01
}

@test "uniform matter in beta equilibrium balances its chemical potentials" {
	run -0 nuclei --uniform --beta --nb 0.3 --T 10
	has mun "$(calc "$(first mup) + $(first mue) - 1.29333")" 1e-5
}

@test "the optimal cell is lower than its neighbours" {
	for electrons in tf uniform; do
		run -0 nuclei --electrons $electrons --optimal --nb 0.01 --T 3 --Ye 0.3
		best=$(first ftot) size=$(first A)
		for factor in 0.97 1.03; do
			run -0 nuclei --electrons $electrons --nb 0.01 --T 3 --Ye 0.3 --A "$(calc "$size * $factor")"
			[ "$(calc "($(first ftot) > $best)")" = 1 ]
		done
	done
}

@test "the crust of a neutron star gives way to a uniform core" {
	run -0 nuclei --optimal --beta --T 0 <<<$'nb\n0.02\n0.09'
	[ "$(state)" = "cluster uniform" ]
	near "$(first Z)" 39.6 0.2
	near "$(first mun)" 5.4452 0.002
	[ "$(column A <<<"$output" | tail -1)" = nan ]
}

@test "a profile holds the cell's particles" {
	nuclei "${POINT[@]}" --profile >profile
	paste <(column r <profile) <(column np <profile) >protons
	near "$(awk '{ f = 4 * 3.14159265 * $1^2 * $2; sum += (f + g) / 2 * ($1 - r); g = f; r = $1 } END { print sum }' protons)" 60 0.5
	[ "$(nuclei --nb 0.01 --T 30 --A 200 --Ye 0.3 --profile | column ne | xargs)" = "0.003 0.003" ]
}

@test "parameters come from options or columns, and a column wins" {
	wanted=$(nuclei "${POINT[@]}" --model DD2TF | column dF)
	near "$(nuclei "${POINT[@]}" --set m_sigma=577.9 --set G_sigma=11.30664972 | column dF)" "$wanted" 1e-3
	near "$(nuclei "${POINT[@]}" --set m_sigma=500 - <<<$'m_sigma,G_sigma\n577.9,11.30664972' | column dF)" "$wanted" 1e-3
	[ "$(nuclei "${POINT[@]}" --model TW99 - <<<$'model\ndd2tf' | column dF)" = "$wanted" ]
}

@test "answers do not depend on the order of the rows" {
	awk -v n=120 -f "$TOP/t/nuclei/random.awk" | awk '{ print $0 "\t" (NR == 1 ? "model" : NR % 3 ? "DD2" : "TW99") }' >points
	nuclei points | sort >forward
	(head -1 points && tail -n +2 points | tac) | nuclei | sort | cmp - forward
}

@test "each row is answered before the next is read" {
	coproc nuclei --nb 0.01 --A 200 --Ye 0.3
	printf 'T\n5\n' >&"${COPROC[1]}"
	read -r -t 20 header <&"${COPROC[0]}"
	read -r -t 20 row <&"${COPROC[0]}"
	kill "$COPROC_PID"
	[[ $header == state* && $row == cluster* ]]
}

@test "a point that does not converge says so, has no numbers, and stops no other" {
	run -1 nuclei "${POINT[@]}" -o result - <<<$'G_rho\n30\n3.6'
	[ "$output" = "nuclei: 1 point did not converge" ]
	[ "$(column state <result | xargs)" = "FAIL cluster" ]
	[ "$(sed -n 2p result | cut -f 8- | tr '\t' '\n' | sort -u)" = nan ]
}

@test "a bad row is refused with its line" {
	for pair in '0.01,5,200,1.5:not between 0 and 1' '0.01,,200,0.3:T is not given' 'x,5,200,0.3:not a number'; do
		run -1 --separate-stderr nuclei <<<$'nb,T,A,Ye\n'"${pair%:*}"
		# shellcheck disable=SC2154
		[[ $stderr == "nuclei: stdin:2: "*"${pair#*:}"* ]]
	done
	run -1 nuclei <<<$'nb,temp,A,Ye\n0.01,5,200,0.3'
	[ "$output" = "nuclei: stdin: T is not given" ]
	run -1 nuclei "${POINT[@]}" - <<<$'model\nNL3'
	[[ $output == *"NL3 is none of"* ]]
	run -1 nuclei "${POINT[@]}" - <<<$'m_sgima\n500'
	[[ $output == *m_sgima*m_sigma* ]]
}

@test "options that are missing, spare or at odds are refused" {
	for arguments in '--nb 0.01 --T 5 --A 200' '--isolated --A 56 --Z 26 --T 1' '--isolated --A 10 --Z 11' \
		'--optimal --nb 0.01 --T 0' '--optimal --nb 0.01 --T 0 --Ye 0.3 --beta' '--uniform --isolated' \
		"${POINT[*]} --Z 20" "${POINT[*]} --beta" "${POINT[*]} --set m_sgima=500" '--nb 0 --T 5 --A 200 --Ye 0.3'; do
		# shellcheck disable=SC2086
		run -2 nuclei $arguments </dev/null
	done
}

@test "as stealrun's worker it gives the table that it gives alone" {
	stealrun -j2 -k --worker --collect --sweep nb=0.01,0.03 --sweep T=0:12:4 --sweep A=50,300 --sweep Ye=0.3 nuclei >swept
	[ "$(wc -l <swept)" = 17 ]
	cut -f 3-6 swept | nuclei | cmp - swept
	run -1 stealrun --worker --collect --sweep G_rho=3,30 nuclei "${POINT[@]}" -
	[[ $output == *FAIL* ]]
}
