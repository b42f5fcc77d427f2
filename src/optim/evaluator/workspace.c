#include "evaluator/workspace.h"

#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/child.h"

#define UNLOGGED_PREFIX "gaopt-runs-"

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
	(void)status, (void)type, (void)place;
	return remove(path);
}

static void remove_folder(const struct workspace *w, size_t id)
{
	char *path = workspace_path(w, id, NULL);

	nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
	free(path);
}

/* Everything in the original, but not our own folders, which "--copy ." would otherwise copy into themselves. */
static int list_originals(struct workspace *w, const char *original, const char *root, struct error *e)
{
	char *whole = realpath(original, NULL);
	DIR *folder = whole ? opendir(whole) : NULL;

	if (!folder)
		return error_system(e, "%s", original);
	for (const struct dirent *entry; (entry = readdir(folder));) {
		const char *name = entry->d_name;
		char *path = alloc_printf("%s/%s", whole, name);

		if (text_starts(root, path) && root[strlen(path)] == '/') {
			closedir(folder);
			return error_set(e, "%s would be copied into itself: put the log outside %s", w->root, path);
		}
		if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0 && strcmp(path, root) != 0 &&
		    !text_starts(name, UNLOGGED_PREFIX))
			PUSH(&w->copy, path);
	}
	closedir(folder);
	free(whole);
	return 0;
}

static const char *const copy_command[] = { "cp", "-RPp", "--" };

int workspace_open(struct workspace *w, const char *original, const char *log_path, struct error *e)
{
	*w = (struct workspace){ .root = log_path ? alloc_printf("%s.runs", log_path)
						  : alloc_text(UNLOGGED_PREFIX "XXXXXX") };
	if (original && access(original, R_OK | X_OK) < 0)
		return error_system(e, "%s", original);
	if (log_path ? mkdir(w->root, 0777) < 0 && errno != EEXIST : !mkdtemp(w->root))
		return error_system(e, "%s", w->root);
	char *root = realpath(w->root, NULL);

	if (!root)
		return error_system(e, "%s", w->root);
	for (size_t k = 0; k < COUNT_OF(copy_command); k++)
		PUSH(&w->copy, copy_command[k]);
	int status = original ? list_originals(w, original, root, e) : 0;

	free(root);
	return status;
}

char *workspace_path(const struct workspace *w, size_t id, const char *name)
{
	return alloc_printf("%s/%zu%s%s", w->root, id, name ? "/" : "", name ? name : "");
}

static int copy_originals(const struct workspace *w, const char *path, struct error *e)
{
	const char **words = NEW(const char *, w->copy.count + 2);
	struct buffer said = { 0 };

	memcpy(words, w->copy.items, w->copy.count * sizeof *words);
	words[w->copy.count] = path;
	int status = child_run(words, &said, e);

	if (status > 0)
		status = error_set(e, "%s: %s", path, said.data ? text_trim(said.data) : "cp failed");
	buffer_free(&said);
	free(words);
	return status;
}

int workspace_enter(const struct workspace *w, size_t id, struct error *e)
{
	char *path = workspace_path(w, id, NULL);
	int status = 0;

	remove_folder(w, id);
	if (mkdir(path, 0777) < 0)
		status = error_system(e, "%s", path);
	else if (w->copy.count > COUNT_OF(copy_command))
		status = copy_originals(w, path, e);
	free(path);
	return status;
}

void workspace_leave(struct workspace *w, struct point *p, const struct points *front)
{
	if (!points_contain(front, p)) {
		remove_folder(w, p->id);
		return;
	}
	for (size_t k = w->kept.count; k-- > 0;)
		if (!points_contain(front, w->kept.at[k])) {
			remove_folder(w, w->kept.at[k]->id);
			points_remove(&w->kept, w->kept.at[k]);
		}
	points_add(&w->kept, p);
}

static int link_best(const struct workspace *w, const struct points *keep, struct error *e)
{
	char *link = alloc_printf("%s/best", w->root), *target = alloc_printf("%zu", keep->count ? keep->at[0]->id : 0);
	int status = 0;

	unlink(link);
	if (keep->count == 1 && symlink(target, link) < 0)
		status = error_system(e, "%s", link);
	free(link);
	free(target);
	return status;
}

int workspace_close(struct workspace *w, const struct points *keep, struct error *e)
{
	DIR *folder = opendir(w->root);

	if (!folder)
		return error_system(e, "%s", w->root);
	for (const struct dirent *entry; (entry = readdir(folder));) {
		int64_t id;
		bool unwanted = parse_integer(entry->d_name, &id);

		for (size_t k = 0; k < keep->count && unwanted; k++)
			unwanted = keep->at[k]->id != (size_t)id;
		if (unwanted)
			remove_folder(w, (size_t)id);
	}
	closedir(folder);
	return link_best(w, keep, e);
}
