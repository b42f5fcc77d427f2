PACKAGES.demo += gnuplot-nox
USES.nuclei += stealrun
