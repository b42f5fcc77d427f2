#!/bin/sh
# run.sh FILE.bats...: run the files side by side, and end with the totals.
{
	bats --tap --print-output-on-failure --jobs "$(($(nproc) > 2 ? $(nproc) : 2))" --no-parallelize-within-files "$@" </dev/null
	echo "status $?"
} | awk '
	/^status / { status = $2; next }
	/^ok .* # skip/ { skipped++ }
	/^ok / { passed++ }
	/^not ok / { failed++ }
	{ print; fflush() }
	END { printf "%d passed, %d failed, %d skipped\n", passed - skipped, failed, skipped; exit status }'
