/* An error travels upward as a sentence, "file:line: cause", and only a tool's main prints it. */
#pragma once

#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

struct error {
	char text[1024];
};

#ifdef __cplusplus
extern "C" {
#endif

/* Each returns -1, so that a failure reads "return error_set(e, ...);". */
int error_set(struct error *e, const char *format, ...) PRINTF_LIKE(2);

/* The sentence, then ": " and what errno says. */
int error_system(struct error *e, const char *format, ...) PRINTF_LIKE(2);

/* Put a place and ": " before the sentence that is there. */
int error_prefix(struct error *e, const char *format, ...) PRINTF_LIKE(2);

#ifdef __cplusplus
}
#endif
