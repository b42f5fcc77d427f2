#include "run/settings.h"
#include "base/text.h"
#include "io/output.h"
#include "par/ranks.h"
#include <string.h>

static bool is_separator(const char *word)
{
	size_t colons = strspn(word, ":");

	return (colons == 3 || colons == 4) && (!word[colons] || !strcmp(word + colons, "+"));
}

static void sort_operands(struct settings *s, char **word)
{
	for (; *word && !is_separator(*word); word++)
		PUSH(&s->command, *word);
	PUSH(&s->command, NULL);
	while (*word) {
		bool files = text_starts(*word, "::::"), linked = text_ends(*word, "+");
		struct source_spec listed = { .linked = linked };

		for (word++; *word && !is_separator(*word); word++) {
			if (files)
				PUSH(&s->sources, (struct source_spec){ .path = *word, .linked = linked });
			else
				PUSH(&listed.words, *word);
		}
		if (!files)
			PUSH(&s->sources, listed);
	}
}

static int refuse_conflicts(const struct settings *s, struct error *e)
{
	bool grouped = s->rows_per_task >= 0 || s->fill, named_axes = s->sweep.count || s->table;
	bool growing = s->joblog || s->checkpoint, to_file = !output_is_stdout(s->output);
	const struct {
		bool holds;
		const char *complaint;
	} conflicts[] = {
		{ s->resume && !growing, "resuming needs --joblog or --checkpoint" },
		{ s->resume_failed && to_file && !s->joblog, "--resume-failed with -o needs --joblog" },
		{ s->append_log && (s->resume || s->checkpoint),
		  "a job log that is resumed is appended to anyway; drop the +" },
		{ growing && to_file && text_ends(s->output, ".gz"),
		  "an output that can be resumed cannot be gzipped" },
		{ s->samples && !s->sweep.count, "--sample draws from the axes of --sweep" },
		{ (s->worker || s->pipe) && !s->command.items[0], "--worker and --pipe need a command" },
		{ s->pipe && (s->worker || s->fill || s->colsep),
		  "--pipe cannot go with --worker, -X, -m or --colsep" },
		{ s->pipe && (named_axes || s->sources.count > 1), "--pipe reads one file, or stdin" },
		{ s->pipe && !s->rows_per_task, "--pipe needs at least one line for each task" },
		{ s->worker && s->fill, "a worker takes one task on each line, so -X and -m do not apply" },
		{ s->collect && grouped && !s->pipe, "--collect cannot go with -n, -N, -X or -m" },
		{ s->collect && (s->tag || s->verbose || s->results),
		  "--collect cannot go with --tag, -v or --results" },
		{ s->results && s->output, "--results writes a file for each task, so -o would stay empty" },
		{ s->results && (strchr(s->results, '{') || text_ends(s->results, ".csv") ||
				 text_ends(s->results, ".tsv") || text_ends(s->results, ".json")),
		  "--results takes a plain folder; --collect makes a table" },
		{ s->simulated_ranks && !s->joblog, "--simulate replays the run times in --joblog" },
		{ s->plan && s->fill, "--plan cannot go with -X or -m" },
	};

	for (size_t i = 0; i < COUNT_OF(conflicts); i++)
		if (conflicts[i].holds)
			return error_set(e, "%s", conflicts[i].complaint);
	return 0;
}

int settings_complete(struct settings *s, char **operands, struct error *e)
{
	sort_operands(s, operands);
	if (!s->sources.count && !s->sweep.count && !s->table)
		PUSH(&s->sources, (struct source_spec){ .path = "-" });
	s->append_log = s->joblog && *s->joblog == '+';
	if (s->append_log)
		s->joblog++;
	s->resume |= s->resume_failed;
	s->fill |= s->fill_repeating;
	s->tag |= s->tag_template != NULL;
	if (s->header && !s->colsep && !s->pipe)
		s->colsep = "\t";
	if (s->trim < 0)
		s->trim = s->colsep ? TRIM_BOTH : TRIM_NONE;

	/* Output that has to be placed, or to travel, goes a whole task at a time. */
	if (s->keep_order || !output_is_stdout(s->output) || s->collect || s->results || s->worker ||
	    rank_count() > 1 || relay_chosen(&s->relay))
		s->ungroup = s->line_buffer = false;
	s->line_buffer |= s->ungroup && s->tag;
	s->ungroup &= !s->line_buffer;
	if (s->marker && !*s->marker)
		return error_set(e, "-I: the replacement string is empty");
	/* A run that may have to stop early cannot be handed over whole. */
	s->relay.centralised |= s->relay.ring && (s->halt.when || s->deadline_s);
	return refuse_conflicts(s, e) ? -1 : relay_check(&s->relay, s->gpus, e);
}
