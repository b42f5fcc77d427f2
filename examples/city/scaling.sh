#!/bin/sh
# scaling.sh NETWORK PLANS [CITYSIM OPTIONS]: what moving blocks would gain on 100 to 1000 workers.
# The loads are recorded from a real run; the run times, in link entries, are simulated.
set -eu
citysim "$@" --loads loads.tsv --graph blocks.graph >&2
schedplan replay loads.tsv blocks.graph -k "${WORKERS:-100,200,500,1000}" --throughput "${THROUGHPUT:-2}" --lag --svg scaling.svg
