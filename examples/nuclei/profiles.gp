# Densities against radius, from profiles.tsv.
set terminal svg size 760,440 font "sans,13" background "white"
set output "profiles.svg"
set datafile separator tab
set title "200 nucleons at Ye = 0.3 and 0.02 fm^{-3}: neutrons (solid) and protons (dashed)"
set xlabel "radius (fm)"
set ylabel "density (fm^{-3})"
set palette defined (0 "#2166ac", 1 "#d6604d")
unset colorbox
at(t, name) = column("T") == t ? column(name) : NaN
plot for [t in "0 5 8 10"] "profiles.tsv" using "r":(at(t + 0, "nn")) with lines lw 2 lc palette frac t / 10. title "T = ".t." MeV", \
     for [t in "0 5 8 10"] "" using "r":(at(t + 0, "np")) with lines lw 2 dt 2 lc palette frac t / 10. notitle
