/* Each user's own store of compiled models. */
#pragma once
#include "codegen/compile.h"
#include "codegen/generate.h"

/* The path of the module, compiled now if need be; or NULL.  The caller frees it. */
char *cache_module(const struct recipe *, const struct target *, struct error *);
