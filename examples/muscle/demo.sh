#!/bin/sh
# A tour of huxley-gpu and musclefe.
set -eu
here=$(dirname "$0")

echo 'Stress (MPa) against the speed of shortening (lengths/s):'
huxley-gpu --protocol force-velocity:from=0,to=1.5,points=4 --atp

if command -v gnuplot >/dev/null; then
	echo 'Four classic experiments on one fibre: fibre.svg'
	gnuplot "$here/fibre.gp" >fibre.svg
fi

command -v musclefe >/dev/null || exit 0
echo 'A muscle of 12544 cross-bridge models shortens against a spring: muscle.svg, muscle.pvd'
"$here/mesh.sh" spindle hex 40 7 >spindle.inp
musclefe spindle.inp --config "$here/spring.conf" --svg muscle.svg --vtk muscle.pvd --every 25 | awk 'NR % 25 == 1'
