#!/bin/sh
# Find when a second stimulus can first excite a cable: pace once, keep the tissue's state, and sweep S2 from there.
set -eu
set -- --cell bueno --size 20 --dx 0.2 --dt 0.02 --diffusion 0.1171

monodomain "$@" --stim 0,0,0,1.5,0,0,0,1,80 --duration 200 --save-state paced.state
stealrun -k --collect --sweep s2=100:180:10 \
	monodomain "$@" --state paced.state --stim '0,0,0,1.5,0,0,{s2},1,80' --duration 260 --probe 20
