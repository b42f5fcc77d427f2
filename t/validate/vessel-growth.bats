#!/usr/bin/env bats
# restenosis against the pig coronaries of Zun (2019).
load ../vessel/helpers

# The default artery takes minutes, so unless FULL is set, one repeat of its stent stands in, on a coarser lattice.
@test "the default stent and wall give the pigs' neointima on days 14 and 28" {
	short=(--set length=2.2 --set stent_length=1 --set bend=6 --set dx=0.05 --set flow_interval=96)
	[ -z "${FULL:-}" ] || short=()
	restenosis --days 28 "${short[@]}" >table
	echo "# $(cell 14 neointima_percent <table)% and $(cell 28 neointima_percent <table)%" >&3
	near "$(cell 14 neointima_percent <table)" 20 6
	near "$(cell 28 neointima_percent <table)" 42 6
}

@test "solving the flow every hour changes the result by under one percentage point" {
	daily=$(restenosis --preset small --days 12 | cell 12 neointima_percent)
	hourly=$(restenosis --preset small --days 12 --set flow_interval=1 | cell 12 neointima_percent)
	echo "# daily $daily%, hourly $hourly%" >&3
	near "$daily" "$hourly" 1
}
