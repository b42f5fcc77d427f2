#!/bin/sh
# A tour of lbflow and restenosis.
set -eu

echo 'Blood through an artery that has lost half its diameter:'
lbflow --stenosis 3,18,50,6,5 --dx 0.1 --flow 0.4 -o stenosis.nrrd

echo 'Two weeks in a small stented artery:'
restenosis --preset small --days 14 --fields stent.nrrd --frames 1

command -v fieldplot >/dev/null || exit 0
fieldplot stenosis.nrrd --field velocity --view slice --title 'A jet through a stenosis' -o jet.png
fieldplot stent.nrrd --field tissue --fps 3 --title '0 lumen, 1 wall, 2 neointima, 3 stent' -o growth.gif
