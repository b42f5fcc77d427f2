# Four of huxley-gpu's protocols: gnuplot fibre.gp >fibre.svg
set terminal svg size 900,600 background "white" font "sans,12"
set multiplot layout 2,2
set key off
set style data lines
set linetype 1 linewidth 2 linecolor "#2a6f97"
protocol(name) = "< huxley-gpu --quiet --protocol " . name

set xlabel "time (s)"
set ylabel "stress (MPa)"
set title "Twitch"
plot protocol("twitch") using "t":"stress"
set title "Quick release by 0.5%"
plot protocol("release") using "t":"stress"

set ylabel "stretch"
set title "Lifting 0.1 MPa"
plot protocol("load") using "t":"stretch"

set xlabel "speed of shortening (lengths/s)"
set ylabel "stress (MPa)"
set title "Force and velocity, z = 4"
plot protocol("force-velocity:points=81 --set z=4") using "velocity":"stress"
