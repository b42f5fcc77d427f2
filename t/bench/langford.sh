# shellcheck shell=bash
# The peer is version 6 of github.com/clem1408/Langford-s-Problem, which counts 12 pairs and reports its own time.
backtracking=
if command -v langfordv06 >/dev/null; then
	backtracking=$(langfordv06 | awk 'END { print $(NF - 1) }')
fi

row 'langford 12, one core' s "$(seconds 'langford -j1 12')" langfordv06 "$backtracking"
row 'langford --list 12' s "$(seconds 'langford --list 12')" langfordv06 "$backtracking"
row 'langford 16, one core' s "$(seconds 'langford -j1 16')"
row 'langford 19, one core' s "$(seconds 'langford -j1 19')"
row 'langford, a task of 28 pairs, one core' terms/s "$(rate '2^31' 'langford -j1 28 --task 1234567/22')"
