#include "pool/slurm.h"
#include "base/child.h"
#include "base/map.h"
#include "base/progress.h"
#include "par/nap.h"
#include <string.h>

/* A pilot ends by its own clock; Slurm's limit, in whole minutes, is only a backstop. */
#define LIMIT_MARGIN_S 10
#define CLEARING_PATIENCE_S 40
#define CLEARING_POLL_S 0.25

static struct path job_name(const struct pool_options *options)
{
	return path_of("workbind-%08x", (unsigned)hash_bytes(0, options->folder, strlen(options->folder)));
}

void slurm_flags(const struct pool_options *options, struct buffer *command)
{
	/* --nice lets other jobs pass the pilots that are waiting. */
	buffer_printf(command, " --parsable --job-name=%s --output=/dev/null --no-requeue --nice --ntasks=1",
		      job_name(options).text);
	buffer_printf(command, " --cpus-per-task=%d --time=%.0f", (int)options->slots,
		      ceil((options->lifetime_s + LIMIT_MARGIN_S) / 60));
}

static bool run(const char *const *argv, struct buffer *printed)
{
	buffer_clear(printed);
	buffer_putc(printed, '\n');
	return !child_run(argv, printed, &(struct error){ "" });
}

/* Not by name, which the user's flags may have changed. */
bool slurm_list(struct buffer *listing)
{
	return run((const char *[]){ "squeue", "--me", "--all", "--noheader", "--format=%i %r", NULL }, listing);
}

bool slurm_has(const struct buffer *listing, const char *id, struct path *reason)
{
	static const char *const hopeless[] = { "PartitionTimeLimit", "PartitionConfig", "PartitionNodeLimit",
						"BadConstraints",     "InvalidAccount",  "InvalidQOS",
						"NeverSatisfied",     "PerJob",          "launch failed" };
	const char *line = strstr(listing->data, path_of("\n%s ", id).text);

	*reason->text = '\0';
	if (!line)
		return false;
	line += strlen(id) + 2;
	for (size_t i = 0; i < COUNT_OF(hopeless); i++)
		if (memmem(line, strcspn(line, "\n"), hopeless[i], strlen(hopeless[i])))
			*reason = path_of("%.*s", (int)strcspn(line, "\n"), line);
	return true;
}

void slurm_clear(const struct pool_options *options)
{
	struct path name = path_of("--name=%s", job_name(options).text);
	struct buffer printed = { 0 };
	double until_s = clock_s() + CLEARING_PATIENCE_S;

	run((const char *[]){ "scancel", name.text, NULL }, &printed);
	while (run((const char *[]){ "squeue", "--me", "--all", "--noheader", name.text, NULL }, &printed) &&
	       printed.size > 1 && clock_s() < until_s)
		nap_s(CLEARING_POLL_S);
	buffer_free(&printed);
}
