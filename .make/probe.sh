#!/bin/sh
# probe.sh DIR NAME FORCED HEADER FUNCTION LIBS: print 1 if the library links, else 0, and keep DIR/name.h in step.
# Only a success is remembered, so a library installed later is noticed.
dir=$1 name=$2 have=$3 header=$4 function=$5 libs=$6
stem=$dir/$(echo "$name" | tr '[:upper:]' '[:lower:]')
mkdir -p "$dir"

links() {
	[ "$(cat "$stem.found" 2>/dev/null)" = "$CC $libs" ] && return
	# shellcheck disable=SC2086 # both are lists of words
	printf '#include <%s>\nvoid *volatile use = (void *)%s;\nint main(void) { return !use; }\n' "$header" "$function" |
		$CC -x c - -o "$stem.probe" $libs >"$stem.log" 2>&1 && echo "$CC $libs" >"$stem.found"
}

case $have in
0 | 1) ;;
*) if links; then have=1; else have=0; fi ;;
esac
line="#define HAVE_$name $have"
[ "$(cat "$stem.h" 2>/dev/null)" = "$line" ] || echo "$line" >"$stem.h"
echo "$have"
