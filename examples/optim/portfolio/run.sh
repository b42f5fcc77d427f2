#!/bin/sh
# run.sh [RATES TODAY STRESS_END CURRENCIES [GAOPT_OPTION...]]: the portfolios of currencies with the best mean
# return for their capital requirement under Basel 2.5.  f1 is minus the yearly return, f2 the capital, and a
# holding's weight is its variable over the sum of them all.
#
# The European Central Bank's euro reference rates (eurofxref-hist.csv, at ecb.europa.eu) can serve as RATES;
# CURRENCIES names those to hold, as in USD,JPY,GBP.  The sample is made up.
set -eu
here=$(dirname "$0")
[ $# -gt 0 ] || set -- "$here/sample-rates.csv" 2021-07-13 2020-12-31 AAA,BBB,CCC,DDD --budget 300
rates=$1 today=$2 stress_end=$3 currencies=$4
shift 4

${CC:-cc} -O2 -o basel "$here/basel.c" -lm
{ echo name,low,high && echo "$currencies" | tr , '\n' | sed 's/$/,0,1/'; } |
	gaopt --vars - --objectives 2 --worker --log portfolio.tsv --plot portfolio.svg "$@" \
		-- ./basel "$rates" "$today" "$stress_end" "$currencies"
