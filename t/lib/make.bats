#!/usr/bin/env bats
load ../common

@test "make clean removes nothing that the environment happens to name" {
	mkdir precious checkout && touch precious/data
	cp -r "$TOP/Makefile" "$TOP/.make" "$TOP/lib" checkout
	B=$PWD/precious BIN=$PWD/precious run -0 make -C checkout clean
	[ "$(ls precious)" = data ]
}
