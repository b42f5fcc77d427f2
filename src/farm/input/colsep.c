#include "input/colsep.h"
#include "base/alloc.h"
#include "have/pcre.h"
#include <stdlib.h>
#include <string.h>
#if HAVE_PCRE
#include <pcre2.h>
#endif

struct colsep {
	const char *literal; /* or NULL */
#if HAVE_PCRE
	pcre2_code *code;
	pcre2_match_data *match;
#endif
};

static int compile(struct colsep *colsep, const char *pattern, struct error *e)
{
#if HAVE_PCRE
	PCRE2_UCHAR cause[256];
	PCRE2_SIZE offset;
	int code;

	colsep->code = pcre2_compile((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED, 0, &code, &offset, NULL);
	if (!colsep->code) {
		pcre2_get_error_message(code, cause, sizeof cause);
		return error_set(e, "--colsep %s: %s", pattern, (const char *)cause);
	}
	colsep->match = pcre2_match_data_create_from_pattern(colsep->code, NULL);
	return 0;
#else
	(void)colsep;
	return error_set(e, "--colsep %s: regular expressions need libpcre2-dev, which this build lacked", pattern);
#endif
}

struct colsep *colsep_compile(const char *pattern, struct error *e)
{
	struct colsep *colsep = NEW(struct colsep, 1);

	/* As a regular expression, a lone bar would match only nothing. */
	if (!strcmp(pattern, "\\t"))
		colsep->literal = "\t";
	else if (!strcmp(pattern, "|") || (*pattern && !strpbrk(pattern, "\\^$.|?*+()[]{}")))
		colsep->literal = pattern;
	if (colsep->literal || !compile(colsep, pattern, e))
		return colsep;
	free(colsep);
	return NULL;
}

void colsep_free(struct colsep *colsep)
{
#if HAVE_PCRE
	if (colsep) {
		pcre2_match_data_free(colsep->match);
		pcre2_code_free(colsep->code);
	}
#endif
	free(colsep);
}

size_t colsep_find(struct colsep *colsep, const char *text, size_t size, size_t *skip)
{
	const char *found = colsep->literal ? memmem(text, size, colsep->literal, strlen(colsep->literal)) : NULL;

	*skip = found ? strlen(colsep->literal) : 0;
#if HAVE_PCRE
	if (colsep->code &&
	    pcre2_match(colsep->code, (PCRE2_SPTR)text, size, 0, PCRE2_NOTEMPTY, colsep->match, NULL) > 0) {
		const PCRE2_SIZE *bounds = pcre2_get_ovector_pointer(colsep->match);

		*skip = bounds[1] - bounds[0];
		return bounds[0];
	}
#endif
	return found ? (size_t)(found - text) : size;
}
