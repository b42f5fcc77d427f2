/* The files that travel inside the tools: the built-in models, and the headers that a compiled model needs. */
#pragma once

/* By the name that includes it, or "models/NAME.mmt"; else NULL. */
const char *embedded_file(const char *name);
