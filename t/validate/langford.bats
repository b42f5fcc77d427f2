#!/usr/bin/env bats
load ../common

@test "published counts up to 16 pairs" {
	[ "$(langford 15)" = 39809640 ]
	[ "$(langford 16)" = 326721800 ]
	[ "$(langford --differences 1:16)" = 700078384 ]
	[ "$(langford --differences 1:17)" = 6124491248 ]
}

@test "counts for other sets of differences" {
	checked=0
	while read -r _ differences arrangements; do
		[ "$(langford --differences "$differences" --mirrors)" = "$arrangements" ]
		checked=$((checked + 1))
	done < <(grep -v '^#' "$DATA/trees/langford_sets.tsv")
	[ "$checked" -ge 36 ]
}

@test "raw sums of slices up to 32 pairs" {
	checked=0
	while read -r pairs depth task sum; do
		[ "$(langford "$pairs" --task "$task/$depth" --raw | column raw_sum)" = "$sum" ]
		checked=$((checked + 1))
	done < <(grep -v '^#' "$DATA/trees/langford_slices.tsv")
	[ "$checked" -ge 20 ]
}
