#include "task/environment.h"
#include <string.h>

const char *environment_find(const char *const *environment, const char *name, size_t length)
{
	for (; *environment; environment++)
		if (**environment == *name && !strncmp(*environment, name, length) && (*environment)[length] == '=')
			return *environment + length + 1;
	return NULL;
}

text_list environment_copy(const char *const *environment)
{
	text_list copy = { 0 };

	while (*environment)
		PUSH(&copy, *environment++);
	return copy;
}

size_t environment_set(text_list *environment, const char *setting)
{
	size_t at = 0, name_size = strcspn(setting, "=") + 1;

	while (at < environment->count && strncmp(environment->items[at], setting, name_size))
		at++;
	if (at == environment->count)
		PUSH(environment, NULL);
	environment->items[at] = setting;
	return at;
}
