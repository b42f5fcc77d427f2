#include "base/error.h"
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Built in a copy, because the arguments may point into e. */
static __attribute__((format(printf, 3, 0))) void compose(struct error *e, const char *cause, const char *format,
							  va_list arguments)
{
	struct error new;
	size_t length = vsnprintf(new.text, sizeof new.text, format, arguments);

	if (cause && length + 2 < sizeof new.text)
		snprintf(new.text + length, sizeof new.text - length, ": %.*s", (int)(sizeof new.text - length - 3),
			 cause);
	*e = new;
}

int error_set(struct error *e, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	compose(e, NULL, format, arguments);
	va_end(arguments);
	return -1;
}

int error_system(struct error *e, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	compose(e, strerror(errno), format, arguments);
	va_end(arguments);
	return -1;
}

int error_prefix(struct error *e, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	compose(e, e->text, format, arguments);
	va_end(arguments);
	return -1;
}
