# shellcheck shell=bash
# One thread. gentreeg gets a smaller order than we do; its rate falls slowly as the order grows.
export OMP_NUM_THREADS=1

trees() {
	treegen --count "$@"
}

# peer FORM OPTIONS [PIPE]: gentreeg's trees per second.
peer() {
	local options
	read -ra options <<<"$2"
	rate "$(trees "${options[@]}")" "nauty-gentreeg -q $1 $2 ${3:-}"
}

forming=$(peer -u 24)
row 'treegen -u 29' trees/s "$(rate "$(trees 29)" 'treegen -qu 29')" 'gentreeg -u' "$forming"
row 'treegen -u -D4 30' trees/s "$(rate "$(trees -D4 30)" 'treegen -qu -D4 30')" 'gentreeg -u' "$(peer -u '-D4 24')"
row 'treegen -u -Z5:8 28' trees/s "$(rate "$(trees -Z5:8 28)" 'treegen -qu -Z5:8 28')" 'gentreeg -u' "$(peer -u '-Z5:8 25')"
row 'treegen -u -Z3:4 65' trees/s "$(rate "$(trees -Z3:4 65)" 'treegen -qu -Z3:4 65')" 'gentreeg -u' "$(peer -u '-Z3:4 65')"

for form in -s -p -l; do
	for job in '23,21' '24,20' '-D4 25,-D4 21' '-D4 24,-D4 22'; do
		read -ra options <<<"${job%,*}"
		row "treegen $form ${job%,*} | cat" trees/s "$(rate "$(trees "${options[@]}")" "treegen -q $form ${job%,*} | cat")" \
			"gentreeg $form" "$(peer "$form" "${job#*,}" '| cat')"
	done
done

row 'treegen -z 29' MB "$(treegen -qz 29 | wc -c | awk '{ print $1 / 1e6 }')"
row 'abcmin -n 31' trees/s "$(rate "$(trees 31)" 'abcmin -n 31')" 'gentreeg -u' "$forming"
row 'treegen -z 31 | abcmin' trees/s "$(rate "$(trees 31)" 'treegen -qz 31 | abcmin')" 'gentreeg -u' "$forming"
row 'abcmin -n 29 --summary, 3 thresholds' trees/s "$(rate "$(trees 29)" 'abcmin -n 29 --below 19.5,20.5,21.5')" \
	'gentreeg -u' "$forming"

treegen -q 22 -o 22.s6
row 'abcmin on sparse6, n = 22' trees/s "$(rate "$(trees 22)" 'abcmin 22.s6')" 'gentreeg writing' "$(peer -s 22)"
row 'treeopt 1100' s "$(seconds 'treeopt 1100')"
row 'treeopt 5000' s "$(seconds 'treeopt 5000')"
