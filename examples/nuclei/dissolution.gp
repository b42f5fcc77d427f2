# The free energy that a nucleus gains over uniform matter, from sweep.tsv; blank where it has dissolved.
set terminal svg size 1100,400 font "sans,13" background "white"
set output "dissolution.svg"
set datafile separator tab
set multiplot layout 1,3 title "Where a cell of 200 nucleons holds a nucleus" margins 0.06,0.9,0.15,0.82 spacing 0.04
set xlabel "baryon density (fm^{-3})"
set ylabel "temperature (MeV)"
set cblabel "-dF per nucleon (MeV)"
set xrange [0:0.1]
set yrange [-0.25:15]
set cbrange [0:8]
set palette defined (0 "#fdd49e", 1 "#ef6548", 3 "#7f0000")
set style fill solid noborder
unset key
unset colorbox
chosen(Ye) = column("A") == 200 && column("Ye") == Ye && strcol("state") ne "uniform"
do for [tenths in "1 3 5"] {
	set title "Ye = 0.".tenths
	if (tenths == 5) { set colorbox }
	plot "sweep.tsv" using "nb":(chosen(tenths / 10.) ? column("T") : NaN):(0.001):(0.25):(-column("dF") / 200) \
	     with boxxyerror lc palette
	unset ylabel
}
unset multiplot
