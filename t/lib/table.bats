#!/usr/bin/env bats
load ../common

# reads TEXT WANTED [OPTION]: TEXT is a printf format.
reads() {
	# shellcheck disable=SC2059
	printf "$1" >table
	run -0 unit lib/columns table "${@:3}"
	[ "$output" = "$2" ] || { echo "from: $1" && false; }
}

refuses() {
	# shellcheck disable=SC2059
	printf "$1" >table
	run -1 unit lib/columns table "${@:3}"
	[[ $output == *"$2"* ]]
}

@test "a table reads the same however it was saved" {
	for text in 't\tV\n0.5\t-80\n' 'v,T\n-80,0.5' 't;V\r\n0,5;-80\r\n' '  t   V\n 0.5 -80 \n' \
		'\xef\xbb\xbf"t","V"\n"0.5","-80"\n' '\nt,V,,\n,,,\n\n0.5,-80,,\n' '#t\tV\n0.5\t-80\n' \
		'# t and V of a cell\n# t V\n# more\n0.5 -80\n' 'A plot of t and V\nt,V\n0.5,-80\n' \
		'Results, 2026,\n\nt_s,V,x\n# note\n0.5,-80,1\n' 'sep=;\ntime (s);V [mV]\n0,5;\xe2\x88\x9280\n' \
		't,V\r0.5,-80\r' ',t,V\n1,0.5,-80\n' 't, V\n"0,5", -80\nt, V\n' 't,V\nt,V\n5e-1,-8E1\n'; do
		reads "$text" "0.5 -80"
	done
}

@test "a table of unknown columns reads the same however it was saved" {
	for text in 'a\tb\n1\tx\n' 'a;b\r\n1;x\r\n' 'My runs\na,b\n1,x\n' 'My runs,\n,\na,b\n1,x\n' '# made today\na b\n1 x\n' \
		'# a b\n1 x\n' 'Some runs of mine\na b\n1 x\n' '# one, two\na,b\n1,x\n' 'Runs, all, today\na,b\n1,x\n'; do
		reads "$text" "a=1;b=x;" --any
	done
	reads 'file\nmy data.txt\n' "file=my data.txt;" --any
	reads 'name,file\nmy run,a b c\n' "name=my run;file=a b c;" --any
}

@test "quoted text keeps its separators, quotes and line ends" {
	reads 't,V,note\n1,2,"a,""b""\nc"\n' $'1 2 "a,""b""\nc"'
	refuses 't,V,note\n1,2,"a\n' "table:2: a quote is never closed"
}

@test "what is ambiguous or wrong is refused with its cause" {
	refuses 't\tV\n1,234\t1\n' 'table:2: column t: the "," in 1,234 could mark decimals or thousands'
	refuses 't;V\n0,5;1.234\n' 'could mark decimals or thousands'
	refuses 't_ms,V\n1,2\n' "column t_ms must be in s"
	refuses 't,U\n1,2\n' "no column V; the header has t, U"
	refuses 't,V,V\n1,2,3\n' "columns V and V mean the same"
	refuses 't,V\n0,5,1\n' "table:2: this row has 3 cells, but the header has 2"
	refuses 't,V\n1,2\n3' "table:3: this row has 1 cells"
	refuses 't,V\n1,\n' "table:2: column V is empty"
	refuses '1,2\n3,4\n' "no header"
	refuses '\xff\xfet\0,\0V\0\n\0' "save it as UTF-8"
	refuses 't,V\n1,2\n#DIV/0!,2\n' 'table:3: column t: "#DIV/0!" is not a number'
	refuses '' "the table is empty"
}

@test "gzip is recognised by content, in several members, and must be whole" {
	{ echo t,V | gzip && echo 1,2 | gzip; } >packed
	run -0 unit lib/columns <packed
	[ "$output" = "1 2" ]
	run -1 unit lib/columns < <(head -c -3 packed)
	[[ $output == *"stdin: the gzip data is truncated"* ]]
}

@test "each row is answered before the next is sent" {
	coproc unit lib/columns 3>&-
	printf 't\tV\n1\t2\n' >&"${COPROC[1]}"
	read -r -t 20 answer <&"${COPROC[0]}"
	[ "$answer" = "1 2" ]
}
