# n points at random, with T up to "hottest".  The generator is Park and Miller's, so that every awk agrees.
function uniform(from, to) {
	seed = seed * 16807 % 2147483647
	return from + (to - from) * seed / 2147483647
}
BEGIN {
	seed = 20270102; OFS = "\t"
	if (hottest == "") hottest = 14
	print "nb", "T", "A", "Ye"
	for (i = 0; i < n; i++) {
		nb = exp(uniform(log(1e-4), log(0.1))); T = uniform(0, hottest); A = uniform(50, 300)
		print nb, T, A, uniform(0.1, 0.5)
	}
}
