#include "cell/builtin.h"
#include <string.h>

/* heart.mk generates and compiles what these name.  Weak, since a build may lack CUDA or the x86 sets. */
#define WEAK __attribute__((weak))
#define DECLARE_ONE(stem) \
	extern const struct cell_kernel stem##_v1 WEAK, stem##_v3 WEAK, stem##_v4 WEAK, stem##_gpu WEAK;
#define DECLARE(stem) DECLARE_ONE(stem##_mixed) DECLARE_ONE(stem##_double)
#define LIST_ONE(stem)                                          \
	{                                                       \
		&stem##_v1, &stem##_v3, &stem##_v4, &stem##_gpu \
	}
#define LIST(stem) { LIST_ONE(stem##_mixed), LIST_ONE(stem##_double) },
#define EACH_METHOD(with, name) \
	with(name##_block) with(name##_fe) with(name##_rl) with(name##_grl1) with(name##_grl2) with(name##_grl2m)

// clang-format off
extern const struct cell_model bueno_model, tp06_model, grandi_model;
EACH_METHOD(DECLARE, bueno)
EACH_METHOD(DECLARE, tp06)
EACH_METHOD(DECLARE, grandi)

static const struct builtin builtins[] = {
	{ "bueno", &bueno_model, { EACH_METHOD(LIST, bueno) } },
	{ "tp06", &tp06_model, { EACH_METHOD(LIST, tp06) } },
	{ "grandi", &grandi_model, { EACH_METHOD(LIST, grandi) } },
};
// clang-format on

const struct builtin *builtin_find(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(builtins); i++)
		if (!strcmp(builtins[i].name, name))
			return &builtins[i];
	return NULL;
}
