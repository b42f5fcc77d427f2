/* Reading the command line. */
#include "base/buffer.h"
#include "base/leave.h"
#include "base/options.h"
#include "base/progress.h"
#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_LONG = 256 }; /* getopt_long returns this plus the number of the spelling */

struct use {
	const struct opt *opt;
	const char *value, *typed;
};
typedef ARRAY(struct use) use_list;

static ARRAY(struct opt) options;
static spelling_list spellings;

static struct {
	text_list configs;
	bool help, version;
	int describe;
} common = { .describe = -1 };

static const struct opt common_options[] = {
	OPT_LIST(0, "config", "FILE", &common.configs,
		 "Read options from FILE, as lines of name = value; the command line wins."),
	OPT_FLAG(0, "stats", &cli_stats, "Print the rate, and where the time went, on stderr."),
	OPT_QUIET(0),
	OPT_FLAG(0, "help", &common.help, "Print a summary of the options."),
	OPT_FLAG(0, "version", &common.version, "Print the version."),
	OPT_CHOICE(0, "describe", "mdoc|words", &common.describe, NULL),
};

static bool is_listed(const char *name)
{
	for (size_t i = 0; i < options.count; i++)
		if (options.items[i].name && !strcmp(options.items[i].name, name))
			return true;
	return false;
}

static void gather_options(const struct cli *cli)
{
	for (const struct opt *o = cli->options; o && o->kind; o++)
		PUSH(&options, *o);
	for (size_t i = 0; i < COUNT_OF(common_options); i++)
		if (!is_listed(common_options[i].name))
			PUSH(&options, common_options[i]);
	PUSH(&options, (struct opt){ 0 });
	for (const struct opt *o = options.items; o->kind; o++)
		for (char *names = o->name ? alloc_text(o->name) : NULL; names;)
			PUSH(&spellings, (struct spelling){ strsep(&names, "|"), o });
}

/* getopt_long takes abbreviations, which a later option would break, so the word is looked up as it was typed. */
static const struct opt *long_option(const char *word)
{
	struct error e;
	const struct opt *o =
		option_find(&spellings, alloc_printf("%.*s", (int)strcspn(word + 2, "="), word + 2), "--", &e);

	if (!o)
		cli_usage("%s", e.text);
	if (!o->argument && strchr(word, '='))
		cli_usage("%s: this option takes no value", word);
	return o;
}

static const struct opt *short_option(int key)
{
	for (const struct opt *o = options.items; o->kind; o++)
		if (o->key == key)
			return o;
	if (key != 'h')
		cli_usage("unknown option -%c; --help lists them", key);
	return long_option("--help");
}

/* The option that getopt_long has just returned, or stumbled on. */
static struct use use_of(int code, char **argv)
{
	bool stumbled = code == '?' || code == ':';
	int key = stumbled ? optopt : code;
	struct use use = { .value = optarg };

	if (key && key < FIRST_LONG) {
		use.opt = short_option(key);
		use.typed = alloc_printf("-%c", key);
	} else {
		const char *word = argv[optind - 1 - (!stumbled && optarg == argv[optind - 1])];

		use.opt = long_option(word);
		use.typed = alloc_printf("%.*s", (int)strcspn(word, "="), word);
	}
	if (code == ':')
		cli_usage("%s needs a value: %s", use.typed, use.opt->argument);
	return use;
}

static use_list scan(const struct cli *cli, int argc, char **argv)
{
	struct option *longs = NEW(struct option, spellings.count + 1);
	struct buffer shorts = { 0 };
	use_list uses = { 0 };

	buffer_puts(&shorts, cli->operands_end_options ? "+:" : ":");
	for (const struct opt *o = options.items; o->kind; o++)
		if (o->key)
			buffer_printf(&shorts, "%c%s", o->key, o->argument ? ":" : "");
	for (size_t i = 0; i < spellings.count; i++)
		longs[i] = (struct option){ spellings.items[i].name, !!spellings.items[i].opt->argument, NULL,
					    FIRST_LONG + (int)i };
	for (int code; (code = getopt_long(argc, argv, shorts.data, longs, NULL)) != -1;)
		PUSH(&uses, use_of(code, argv));
	free(longs);
	buffer_free(&shorts);
	return uses;
}

static bool is_common(const struct opt *o)
{
	return (uintptr_t)o->context - (uintptr_t)&common < sizeof common;
}

static void apply(const use_list *uses, bool common_ones)
{
	struct error e;

	for (size_t i = 0; i < uses->count; i++) {
		const struct use *use = &uses->items[i];

		if (is_common(use->opt) == common_ones && option_apply(use->opt, use->value, &e))
			cli_usage("%s: %s", use->typed, e.text);
	}
}

static void describe(const struct cli *cli)
{
	if (common.help)
		describe_help(cli, options.items);
	else if (common.version)
		printf("%s (scaleutils) %s\n", program_invocation_short_name, SCALEUTILS_VERSION);
	else if (common.describe == 0)
		describe_mdoc(options.items);
	else
		for (size_t i = 0; i < spellings.count; i++)
			if (spellings.items[i].opt->help)
				printf("--%s\n", spellings.items[i].name);
}

char **cli_parse(const struct cli *cli, int argc, char **argv)
{
	struct error e;

	stats_phase("run");
	leave_hooks.error_status = cli->error_status;
	gather_options(cli);
	use_list uses = scan(cli, argc, argv);

	apply(&uses, true);
	if (common.help || common.version || common.describe >= 0) {
		if (!leave_hooks.silent)
			describe(cli);
		exit(cli_finish());
	}
	for (size_t i = 0; i < common.configs.count; i++)
		if (config_apply(common.configs.items[i], &spellings, &e))
			cli_usage("%s", e.text);
	apply(&uses, false);
	free(uses.items);

	if (argc - optind < cli->min_operands)
		cli_usage("expected %.*s; see --help", (int)strcspn(cli->operands, "\n"), cli->operands);
	if (cli->max_operands >= 0 && argc - optind > cli->max_operands)
		cli_usage("unexpected argument \"%s\"; see --help", argv[optind + cli->max_operands]);
	return argv + optind;
}
