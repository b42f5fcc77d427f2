# The valley of stability, from computed.tsv and experiment.tsv.
set terminal svg size 1000,430 font "sans,13" background "white"
set output "stability.svg"
set multiplot layout 1,2 title "The most stable isotope of each mass"
set xlabel "nucleons A"
set xrange [0:265]
set key bottom right
set style line 1 lc "#2166ac" lw 2
set style line 2 lc "#b2182b" pt 7 ps 0.5

set ylabel "binding energy per nucleon (MeV)"
plot "computed.tsv" using "A":(column("B") / column("A")) with lines ls 1 title "Thomas-Fermi, DD2TF", \
     "experiment.tsv" using "A":(column("B") / column("A")) with points ls 2 title "experiment"
set ylabel "protons Z"
plot "computed.tsv" using "A":"Z" with lines ls 1 title "Thomas-Fermi, DD2TF", \
     "experiment.tsv" using "A":"Z" with points ls 2 title "experiment"
unset multiplot
