/* Option values, in the forms that GNU parallel users know. */
#include "base/text.h"
#include "par/threads.h"
#include "run/settings.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { SLOTS_FOR_NO_LIMIT = 256, MOST_SLOTS = 16384 };

int read_size(void *bytes, const char *text, struct error *e)
{
	static const char prefixes[] = "kmgt";
	char *end;
	double amount = strtod(text, &end);
	const char *prefix = *end ? strchr(prefixes, tolower((unsigned char)*end)) : NULL;

	if (prefix) {
		bool binary = isupper((unsigned char)*end) || end[1] == 'i';

		amount *= pow(binary ? 1024 : 1000, (double)(prefix - prefixes + 1));
		end += 1 + (end[1] == 'i');
	}
	if (*end || !(amount >= 1 && amount < 0x1p50))
		return error_set(e, "\"%s\" is not a size, such as 4096, 100k or 10M", text);
	*(int64_t *)bytes = (int64_t)amount;
	return 0;
}

static bool take_word(const char **text, const char *word)
{
	bool found = text_starts(*text, word);

	*text += found ? strlen(word) : 0;
	return found;
}

int read_halt_rule(void *rule, const char *given, struct error *e)
{
	static const char *const numbered[] = { "never", "soon,fail=1", "now,fail=1" };
	const char *text = *given >= '0' && *given <= '2' && !given[1] ? numbered[*given - '0'] : given;
	struct halt_rule *halt = rule;
	char *end = NULL;

	*halt = (struct halt_rule){ .when = take_word(&text, "now,")    ? HALT_NOW
					    : take_word(&text, "soon,") ? HALT_SOON
									: HALT_NEVER };
	if (!strcmp(text, "never"))
		return 0;
	halt->event = take_word(&text, "success=") ? HALT_ON_SUCCESS
		      : take_word(&text, "done=")  ? HALT_ON_DONE
						   : HALT_ON_FAIL;
	if (halt->when != HALT_NEVER && (halt->event != HALT_ON_FAIL || take_word(&text, "fail=")))
		halt->amount = strtod(text, &end);
	halt->in_percent = end && *end == '%';
	if (!end || end[halt->in_percent] || !(halt->amount > 0))
		return error_set(e, "\"%s\" is not never, or now or soon with fail, success or done, as in now,fail=1",
				 given);
	return 0;
}

int read_slots(void *settings, const char *text, struct error *e)
{
	char *end;
	double amount = strtod(text, &end), cpus = threads_cpu_count();
	bool in_percent = *end == '%';

	if (end == text || end[in_percent] || (!in_percent && amount != floor(amount)))
		return error_set(e, "\"%s\" is not a number of slots, such as 8, -1, +2 or 200%%", text);
	if (in_percent)
		amount = ceil(amount * cpus / 100);
	if (*text == '+' || *text == '-')
		amount += cpus;
	else if (!amount)
		amount = SLOTS_FOR_NO_LIMIT;
	if (!(amount <= MOST_SLOTS))
		return error_set(e, "at most %d slots for each rank", MOST_SLOTS);
	((struct settings *)settings)->slots = (int)fmax(1, amount);
	return 0;
}

/* After a backslash. */
static char take_escape(const char **text)
{
	static const char letters[] = "abfnrtv", codes[] = "\a\b\f\n\r\t\v";
	const char *letter = strchr(letters, **text);
	bool hexadecimal = **text == 'x';
	size_t length = strspn(*text + hexadecimal, hexadecimal ? "0123456789abcdefABCDEF" : "01234567");
	char digits[4] = "";

	if (!length) {
		++*text;
		return letter ? codes[letter - letters] : (*text)[-1];
	}
	length = length > 3u - hexadecimal ? 3u - hexadecimal : length;
	memcpy(digits, *text + hexadecimal, length);
	*text += hexadecimal + length;
	return (char)strtol(digits, NULL, hexadecimal ? 16 : 8);
}

int read_delimiter(void *settings, const char *text, struct error *e)
{
	struct settings *s = settings;
	char *bytes = alloc_text(text);

	s->delimiter = bytes;
	for (s->delimiter_size = 0; *text; s->delimiter_size++) {
		char c = *text++;

		bytes[s->delimiter_size] = c == '\\' && *text ? take_escape(&text) : c;
	}
	return s->delimiter_size ? 0 : error_set(e, "the delimiter is empty");
}

int read_null(void *settings, const char *unused, struct error *e)
{
	(void)unused;
	return read_delimiter(settings, "\\0", e);
}

int read_trim(void *settings, const char *text, struct error *e)
{
	if (!*text || (text[strspn(text, "lr")] && strcmp(text, "n")))
		return error_set(e, "\"%s\" is not one of n, l, r and lr", text);
	((struct settings *)settings)->trim =
		(strchr(text, 'l') ? TRIM_LEFT : 0) | (strchr(text, 'r') ? TRIM_RIGHT : 0);
	return 0;
}

int read_header(void *settings, const char *text, struct error *e)
{
	((struct settings *)settings)->header = true;
	return strcmp(text, ":") ? error_set(e, "only \"--header :\" is supported, for a header of one line") : 0;
}

int read_argument_file(void *settings, const char *path, struct error *e)
{
	(void)e;
	PUSH(&((struct settings *)settings)->sources, (struct source_spec){ .path = path });
	return 0;
}
