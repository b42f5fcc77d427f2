#!/bin/sh
# demo.sh SCRIPT...: run each family's demo in its own folder under examples/output.
set -eu
top=$PWD
for script; do
	family=$(basename "$(dirname "$script")")
	mkdir -p "examples/output/$family"
	printf '\n== %s ==\n' "$script"
	(cd "examples/output/$family" && "$top/$script")
done
printf '\nPictures:\n'
find examples/output -name '*.svg' -o -name '*.png' -o -name '*.gif' | sort
