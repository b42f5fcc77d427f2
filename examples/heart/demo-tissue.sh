#!/bin/sh
# A tour of monodomain and fieldplot.
set -eu
here=$(dirname "$0")

echo 'The Niederer benchmark at 0.2 mm; its far corner should fire at 54.066 ms:'
monodomain --config "$here/niederer.conf" --dx 0.2 --duration 56

echo 'What the largest published slab would need:'
monodomain --config "$here/slab-bf.conf" --dx 0.025 --duration 1000 --predict 1024

command -v fieldplot >/dev/null || exit 0
echo 'A spiral wave: spiral.gif'
monodomain --config "$here/spiral.conf" --frames 10 | fieldplot --size 320 --colours heat -o spiral.gif

echo 'A ventricle with fibres and a scar: ventricle.png'
monodomain --config "$here/ventricle.conf" --dx 0.4 --activation - |
	fieldplot --view surface --azimuth 70 --isochrones 5 -o ventricle.png
