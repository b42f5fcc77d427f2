#!/bin/sh
# Another solver drives huxley-gpu through pipes: a fibre contracts against a spring of 10 MPa per unit of stretch.
# Each step is solved by Newton's method on trial rows, and then committed.
set -eu
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
mkfifo "$folder/rows" "$folder/answers"
huxley-gpu --quiet <"$folder/rows" >"$folder/answers" &
exec 3>"$folder/rows" 4<"$folder/answers"

# ask TRIAL: send a row, and read its stress and tangent.
ask() {
	echo "${step}e-2 1 $stretch $1" >&3
	read -r t stress _ tangent <&4
}

echo 't activation stretch trial' >&3
read -r _ <&4
printf 't\tstretch\tstress\n'
stretch=1
for step in $(seq 20); do
	for _ in 1 2 3; do
		ask 1
		stretch=$(awk "BEGIN { printf \"%.9f\", $stretch - ($stress - 10 * (1 - $stretch)) / ($tangent + 10) }")
	done
	ask 0
	printf '%s\t%s\t%s\n' "$t" "$stretch" "$stress"
done
exec 3>&-
wait
