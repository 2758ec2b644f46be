/* A command is data: parsing and help read the same struct. Each is listed in command_list.h. */
#pragma once

#include "base/flags.h"
#include "base/yaml.h"

/* Flags that many commands take. Their values land in struct invocation. */
enum shared_flags {
	WITH_MODEL = 1 << 0,      /* -m, --model; -B */
	WITH_CONTROLLER = 1 << 1, /* -c, --controller; -B */
	WITH_LOGIN = 1 << 2,      /* -B alone, for a command that names its target as an argument */
	WITH_PROMPT = 1 << 3,     /* --no-prompt, -y, --yes */
	WITH_PREVIEW = 1 << 4,    /* --dry-run, --exit-code: see cli/preview.h */
};

enum {
	ANY_NUMBER = -1
};

struct invocation;

struct command {
	const char *name;
	const char *aliases; /* separated by spaces */
	const char *usage;   /* the arguments: "<unit> [...]" */
	const char *summary; /* one sentence */
	const char *help;    /* paragraphs and examples, wrapped at 80 columns */

	int min_args, max_args; /* max_args may be ANY_NUMBER */
	const char *missing;    /* Juju's error for too few; NULL gives the usage */
	size_t flags_end_after; /* as in struct command_line */

	unsigned shared; /* enum shared_flags */
	/* Separated by spaces, the default first: "tabular json yaml". Adds --format and -o. */
	const char *formats;
	struct yaml_style yaml; /* how output_value writes YAML */
	const struct flag *flags;
	size_t options_size;
	const void *defaults; /* copied into the options; NULL means zeros */

	/* A failure with an empty message is silent: the command has said why already. */
	bool (*run)(struct invocation *in, struct err *e);
};

/* Flags need room for what they fill: OPTIONS(struct remove_options, remove_flags) */
#define OPTIONS(T, table) .options_size = sizeof(T), .flags = (table)

/* One run of a command. Everything belongs to the arena, which lasts until the program ends. */
struct invocation {
	struct arena *arena;
	const struct command *command;
	struct strings args; /* the positionals */
	void *options;       /* what the command's own flags fill */

	const char *model;      /* -m, or NULL */
	const char *controller; /* -c, or NULL */
	const char *format;     /* one of the command's formats */
	bool format_asked_for;
	const char *output_path;
	bool no_prompt;
	bool dry_run, exit_code;
	bool no_browser_login; /* always honoured: no login uses a browser */

	/* Every command takes these. */
	bool color, no_color, quiet, verbose, debug;

	/* The exit status, if not 0 for success, 2 for ERR_USAGE and 1 for other errors. */
	int exit_status;

	bool muted;      /* results and information are dropped; warnings and errors are not */
	json_t *preview; /* preview.c's own */
	struct output *output; /* output.c's own */
};

static inline struct strings args_from(const struct invocation *in, size_t first)
{
	return (struct strings){ in->args.items + first, in->args.count - first };
}
