# shellcheck shell=sh
# Sourced by t/gpu-check.
muscle_models() {
	awk -v count="$1" 'BEGIN { print "f1 g1 z"; for (i = 0; i < count; i++) print 30 + i % 31, 7 + i % 7, 1 + i % 3 }'
}
muscle_models 1001 >few.tsv
muscle_models 200000 >many.tsv
printf 'x f g\n-2 0 300\n0 5 300\n0 5 2\n10 60 15\n14 0 40\n' >rates.tsv
awk 'BEGIN { print "t activation stretch"; for (i = 1; i <= 1000; i++) print i / 1000, 1, 1 + 0.04 * sin(i / 40) }' >wave.tsv
"$TOP/examples/muscle/mesh.sh" spindle hex 40 7 >spindle.inp
tetanus='spindle.inp --material muscle:E=10 --material tendon:E=1000,phi=0 --fix origin --fix insertion --duration 0.1'

same 'huxley-gpu: a batch' huxley-gpu --models few.tsv --every 50 --atp wave.tsv
same 'huxley-gpu: a quick release' huxley-gpu --models few.tsv --every 50 --protocol release:by=0.03
same 'huxley-gpu: rates from a table' huxley-gpu --rates rates.tsv --protocol force-velocity
same 'huxley-gpu: distributions' huxley-gpu --models few.tsv --last -o /dev/null --distribution - wave.tsv
timed 'huxley-gpu: 200000 models' huxley-gpu --models many.tsv --last wave.tsv
# shellcheck disable=SC2086 # a list of words
{
	same 'musclefe: tetanus' musclefe $tetanus
	timed 'musclefe: tetanus' musclefe $tetanus
}
