#!/usr/bin/env bats
# The tree tools against the tables in $DATA/trees, and against nauty.
load ../common

table() {
	grep -v '^#' "$DATA/trees/$1.tsv"
}

canonical() {
	nauty-labelg -q | sort
}

# agree TOLERANCE WANTED GOT: both start "n value count", with a count of - for unknown; every wanted n is there.
agree() {
	awk -F '\t' -v tolerance="$1" '
		NR == FNR { value[$1] = $2; count[$1] = $3; wanted++; next }
		$1 in value {
			off = ($2 - value[$1]) / value[$1]
			if (off > tolerance || -off > tolerance || (count[$1] != "-" && count[$1] "" != $3 "")) {
				print "n = " $1 ": got " $2 " x " $3 ", wanted " value[$1] " x " count[$1]
				exit 1
			}
			met++
		}
		END { if (!wanted || met != wanted) exit 1 }' "$2" "$3"
}

# rows_of TABLE INDEX SENSE MAXDEG: n and what follows it.
rows_of() {
	table "$1" | grep "^$2	$3	$4	" | cut -f4-
}

options_for() {
	echo "--index=$1 $([ "$2" = min ] || echo --max) $([ "$3" = 0 ] || echo "-D$3")"
}

# The nested shapes of abc_min.tsv, one to a line, as sparse6.
shapes_to_sparse6() {
	awk 'function grow(at, above,    self, times, from) {
		self = vertices++
		if (self) edges = edges above " " self ";"
		for (at++; substr($0, at, 1) != ")";) {
			for (times = ""; substr($0, at, 1) != "("; at++) times = times substr($0, at, 1)
			from = at
			do at = grow(from, self); while (--times > 0)
		}
		return at + 1
	}
	{ vertices = 0; edges = ""; grow(1, 0); print vertices, vertices - 1; gsub(";", "\n", edges); printf "%s", edges }' |
		awk 'left-- > 0 { printf "%d:%d%s\n", $1, $2, left ? "" : "."; next } { left = $2; print "n=" $1 " g" }' |
		nauty-dretog -s -q
}

@test "counts of all trees and of chemical trees, to 50 vertices" {
	diff <(table counts | cut -f1,2) <(treegen --count 1:50 | tail -n +2)
	diff <(table counts | cut -f1,3) <(treegen --count -D4 1:50 | tail -n +2)
}

@test "counts within bounds, by arithmetic and by forming the trees" {
	while read -r n degree low high trees; do
		[ "$(treegen --count "-D$degree" "-Z$low:$high" "$n")" = "$trees" ]
		((trees > 20000000000)) || treegen -u "-D$degree" "-Z$low:$high" "$n" 2>&1 | grep "^>Z $trees trees"
	done < <(table counts_bounded)
}

@test "the same sets of trees as gentreeg" {
	needs nauty-gentreeg
	while read -ra options; do
		echo "${options[*]}"
		nauty-gentreeg -q "${options[@]}" | canonical >wanted
		treegen -q "${options[@]}" | canonical | cmp - wanted
	done <<-EOF
		1:17
		-D3 4:20
		-D4 18
		-i 1:20
		-Z3:5 4:17
		-Z7: 8:16
		-Z6:9 -D4 -i 8:21
		-Z9 -D3 19
		-D2 120:128
		-Z3 60
		-Z126:127 128
		-Z3:4 33
	EOF
}

@test "the least ABC, its ties and their shapes, to 1100 vertices" {
	table abc_min | awk '$1 <= 1100' >wanted
	treeopt 4:1100 >got
	agree 3e-13 wanted got
	needs nauty-dretog
	table abc_min | awk '$1 <= 500 || ($3 > 1 && $1 <= 1000)' >wanted
	cut -f5 wanted | tr '|' '\n' | shapes_to_sparse6 | nauty-labelg -tq | sort >wanted.s6
	treeopt --list 4:1000 | abcmin --each | awk 'NR == FNR { n[$1]; next } $1 in n { print $3 }' wanted - |
		nauty-labelg -tq | sort | cmp - wanted.s6
}

@test "the least ABC and its degrees, to 5000 vertices" {
	table abc_min >wanted
	treeopt 4:5000 >got
	agree 3e-13 wanted got
	awk -F '\t' 'NR == FNR { degrees[$1] = "|" $4 "|"; next } $1 in degrees && !index(degrees[$1], "|" $4 "|") { exit 1 }' \
		wanted got
}

@test "the extremes of nine indices and their ties, by programme and by scan" {
	while read -r index sense degree; do
		read -ra options < <(options_for "$index" "$sense" "$degree")
		echo "${options[*]}"
		rows_of extremes "$index" "$sense" "$degree" >wanted
		agree 1e-12 wanted <(treeopt "${options[@]}" 4:100)
		agree 1e-12 <(awk '$1 <= 25' wanted) <(abcmin "${options[@]}" -n 4:25)
	done < <(table extremes | cut -f1-3 | uniq)
}

@test "the extremes to 800 vertices" {
	while read -r index sense degree; do
		read -ra options < <(options_for "$index" "$sense" "$degree")
		echo "${options[*]}"
		rows_of extremes_large "$index" "$sense" "$degree" | sed 's/$/\t-/' >wanted
		agree 1e-10 wanted <(treeopt "${options[@]}" 101:800)
	done < <(table extremes_large | cut -f1-3 | uniq)
}

@test "every tree is evaluated: thresholds, means and the ten least values" {
	while read -r n trees sum_m2 mean t1 below1 t2 below2 t3 below3 lowest; do
		treegen -qz "$n" -o all
		abcmin --summary --below "$t1,$t2,$t3" all >summary
		[ "$(tail -1 summary | cut -f2,6-)" = "$trees	$below1	$below2	$below3" ]
		near "$(column mean <summary)" "$mean" 1e-9
		near "$(abcmin -n "$n" --summary --index m2 | awk 'NR == 2 { printf "%.2f", $2 * $4 }')" "$sum_m2" 0.1
		agree 1e-12 <(tr ' x' '\n\t' <<<"$lowest" | nl -w1) <(abcmin -n "$n" --top 10 | tail -n +2 | cut -f2,3 | nl -w1)
	done < <(table scan_stats)
}
