PACKAGES.demo += gnuplot-nox
