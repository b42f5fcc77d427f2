#include "model/embedded.h"
#include <string.h>

/* Names and texts by turns, each ended by a NUL.  heart.mk lists the same files as prerequisites. */
#define EMBED(folder, name) ".asciz \"" name "\"\n.incbin \"" folder name "\"\n.byte 0\n"

// clang-format off
__asm__(".pushsection .rodata\n"
	"embedded_files:\n"
	EMBED("lib/", "math/kernel.h")
	EMBED("lib/", "math/lanes.h")
	EMBED("lib/", "par/launch.cuh")
	EMBED("src/heart/", "cell/module.h")
	EMBED("src/heart/", "kernel/prelude.h")
	EMBED("src/heart/", "kernel/lookup.h")
	EMBED("src/heart/", "kernel/export.h")
	EMBED("src/heart/", "kernel/sweep.h")
	EMBED("cuda/heart/", "cell_launch.cuh")
	EMBED("src/heart/", "models/bueno.mmt")
	EMBED("src/heart/", "models/tp06.mmt")
	EMBED("src/heart/", "models/grandi.mmt")
	".byte 0\n"
	".popsection\n");
// clang-format on

extern const char embedded_files[] __attribute__((visibility("hidden")));

const char *embedded_file(const char *name)
{
	for (const char *at = embedded_files; *at;) {
		const char *text = at + strlen(at) + 1;

		if (!strcmp(at, name))
			return text;
		at = text + strlen(text) + 1;
	}
	return NULL;
}
