# scaleutils-hacking(7) explains the goals, and what a family's fragment (src/FAMILY/*.mk) can say.
VERSION := 0.1.0
PREFIX ?= /usr/local
CFLAGS ?= -O2 -g
# Never from the environment: "make clean" empties these.
B := .build
BIN := bin

MAKEFLAGS += --no-builtin-rules --no-print-directory
ifeq ($(MAKELEVEL),0)
MAKEFLAGS += -j$(shell nproc)
endif
.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:

ALL_FAMILIES := $(notdir $(wildcard src/*))
FAMILIES := $(or $(ONLY),$(ALL_FAMILIES))
$(foreach name,$(filter-out lib $(ALL_FAMILIES),$(FAMILIES)),$(error ONLY=$(name): choose from lib $(ALL_FAMILIES)))

PACKAGES.all := gcc libc6-dev zlib1g-dev
PACKAGES.test := bats parallel mandoc g++ procps
PACKAGES.sanitize = $(PACKAGES.test)
PACKAGES.validate := bats parallel
PACKAGES.lint := clang-format clang-tidy libomp-dev shellcheck pyflakes3 mandoc g++
PACKAGES.demo :=
PACKAGES.bench :=
PACKAGES.deb := dpkg-dev

include .make/features.mk
include $(wildcard lib/*/*.mk src/*/*.mk)

ifneq ($(filter deps,$(MAKECMDGOALS)),)
# Features are detected as make starts, so the other goals need a fresh make after the install.
GOALS := $(filter-out deps,$(MAKECMDGOALS))
.PHONY: deps $(GOALS)
deps:
	@sh .make/deps.sh $(sort $(foreach goal,all $(GOALS),$(PACKAGES.$(goal))))
	@$(foreach goal,$(GOALS),$(MAKE) $(goal) &&) :
$(GOALS): deps
	@:
else
include .make/build.mk .make/check.mk .make/install.mk
endif
