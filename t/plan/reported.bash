# reported WORDS: the number after them on the last run's stderr.
reported() {
	sed -n "s/.*$1 \([0-9.e+]*\).*/\1/p" <<<"${stderr:?}"
}
