#include "par/isa.h"
#include "base/cli.h"
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

const char *isa_name(enum isa isa)
{
	return isa == ISA_V4 ? "v4" : isa == ISA_V3 ? "v3" : "v1";
}

static enum isa best_of_cpu(void)
{
#ifdef __x86_64__
#define HAS __builtin_cpu_supports
	if (HAS("avx512f") && HAS("avx512vl") && HAS("avx512dq") && HAS("avx512bw") && HAS("avx512cd"))
		return ISA_V4;
	if (HAS("avx2") && HAS("fma") && HAS("bmi2"))
		return ISA_V3;
#endif
	return ISA_V1;
}

static enum isa choose(void)
{
	const char *forced = getenv("SCALEUTILS_ISA");
	enum isa best = best_of_cpu();

	if (!forced || !*forced)
		return best;
	for (enum isa isa = ISA_V1; isa <= best; isa++)
		if (!strcmp(forced, isa_name(isa)))
			return isa;
	cli_usage("SCALEUTILS_ISA=%s: of v1, v3 and v4, this CPU runs up to %s", forced, isa_name(best));
}

enum isa isa_chosen(void)
{
	static atomic_int chosen = -1;

	if (chosen < 0)
		chosen = (int)choose();
	return chosen;
}
