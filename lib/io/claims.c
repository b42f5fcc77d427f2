#include "io/claims.h"
#include "base/map.h"
#include <pthread.h>

enum role { UNCLAIMED, READ, REPLACED };

static struct map files;
static ARRAY(enum role) roles;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* Returns the role it had. */
static enum role set_role(const struct stat *status, enum role role)
{
	/* With the time, because a deleted file's inode number is soon given to another. */
	const uint64_t key[] = { status->st_dev, status->st_ino, status->st_mtim.tv_sec, status->st_mtim.tv_nsec };

	pthread_mutex_lock(&lock);
	size_t i = map_add(&files, key, sizeof key);

	if (i == roles.count)
		PUSH(&roles, UNCLAIMED);
	enum role before = roles.items[i];

	roles.items[i] = role;
	pthread_mutex_unlock(&lock);
	return before;
}

int claim_file(const struct stat *status, bool as_output, const char *name, struct error *e)
{
	if (S_ISREG(status->st_mode) && set_role(status, as_output ? REPLACED : READ) == (as_output ? READ : REPLACED))
		return error_set(e, "%s is both an input and an output; give the output another name", name);
	return 0;
}

int claim_input(const char *path, struct error *e)
{
	struct stat status;

	return stat(path, &status) ? 0 : claim_file(&status, false, path, e);
}

void claim_release(const char *path)
{
	struct stat status;

	if (!stat(path, &status))
		set_role(&status, UNCLAIMED);
}
