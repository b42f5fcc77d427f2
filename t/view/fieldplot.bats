#!/usr/bin/env bats
load ../common

setup() {
	enter_scratch
	needs GD
}

# header LINE...: a header for 4 x 3 x 2 nodes.
header() {
	printf '%s\n' NRRD0004 'dimension: 3' 'sizes: 4 3 2' 'spacings: 1 1 1' "$@" ''
}

ramp() {
	header 'type: short' 'encoding: ascii' "$@"
	seq 24
}

# same_picture FILE: it is drawn just as the ramp is.
same_picture() {
	cmp <(ramp | fieldplot --size 40) <(fieldplot --size 40 "$1")
}

@test "one frame gives a PNG and several give a GIF" {
	[ "$(ramp | fieldplot | head -c 4 | tail -c 3)" = PNG ]
	[ "$({ ramp && ramp; } | fieldplot | head -c 6)" = GIF89a ]
}

@test "slices and projections show the values they should" {
	unit view/views
}

@test "a PNG shows the last frame, or the one asked for" {
	ramp 'time:=1 ms' >first.nrrd
	ramp 'time:=2 ms' >second.nrrd
	fieldplot -o last.png first.nrrd second.nrrd
	fieldplot second.nrrd | cmp - last.png
	fieldplot --frame 1 first.nrrd second.nrrd >first.png
	fieldplot first.nrrd | cmp - first.png
	run -1 cmp -s first.png last.png
	run -1 fieldplot --frame 3 -o none.png first.nrrd second.nrrd
}

@test "every encoding and byte order that Teem writes reads the same" {
	needs teem-unu
	ramp >ramp.nrrd
	for encoding in raw gzip; do
		for name in saved.nrrd saved.nhdr; do
			teem-unu save -f nrrd -e "$encoding" -en big -i ramp.nrrd -o "$name"
			same_picture "$name"
		done
	done
	teem-unu save -f nrrd -e gzip -i ramp.nrrd -o saved.nrrd
	cmp <({ ramp && ramp; } | fieldplot) <(cat saved.nrrd saved.nrrd | fieldplot)
}

@test "a file with CRLF line ends, or gzipped whole, reads the same" {
	ramp | sed 's/$/\r/' >windows.nrrd
	same_picture windows.nrrd
	ramp | gzip >ramp.nrrd.gz
	same_picture ramp.nrrd.gz
}

@test "bad input is refused by its cause, and leaves no picture" {
	ramp | head -n -1 >short.nrrd
	run -1 fieldplot -o out.png short.nrrd
	[[ $output == *"short.nrrd: the data end before"* ]]
	run -1 fieldplot -o out.png <(ramp && echo 25)
	[[ $output == *"more data than"* ]]
	run -1 fieldplot -o out.png <(header 'type: short' 'encoding: bzip2')
	[[ $output == *':6: encoding: "bzip2" is not supported' ]]
	run -1 fieldplot -o out.png <<<'x y z'
	[[ $output == *"stdin: not a NRRD file" ]]
	run -1 fieldplot -o out.png --at 9 <(ramp)
	[[ $output == *"outside the field along z" ]]
	[ ! -e out.png ]
}

@test "of several quantities in one file, the first is shown" {
	ramp 'content: speed' >both.nrrd
	fieldplot -o first.png both.nrrd
	ramp 'content: shear' >>both.nrrd
	fieldplot -o shown.png both.nrrd
	cmp first.png shown.png
}
