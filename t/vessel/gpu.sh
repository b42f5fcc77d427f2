# shellcheck shell=sh
# lbflow and restenosis on a real GPU; sourced by t/gpu-check.
same 'lbflow: tilted stenosis' lbflow --stenosis 2,8,40,2,3 --tilt 25 --flow 0.2 -o - --quiet
printf 't,flow\n0,0.02\n0.1,0.1\n0.3,-0.02\n0.5,0.02\n' >beat.csv
same 'lbflow: pulsatile pipe' lbflow --pipe 2,3 --dx 0.2 --waveform beat.csv --trace - --quiet

timed 'lbflow: pipe, 64 x 512' lbflow --pipe 2,15.97 --dx 0.03125 --velocity 0.133 --steps 2000 --tolerance 0
timed 'lbflow: pipe, 192 x 768' lbflow --pipe 2,7.99 --dx 0.010417 --velocity 0.133 --steps 600 --tolerance 0

same 'restenosis: small artery' restenosis --preset small --days 5 -o /dev/null --cells -
timed 'restenosis: default artery, one day' restenosis --days 1
