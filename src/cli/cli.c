#include "cli/cli.h"

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "base/suggest.h"
#include "cli/catalog.h"
#include "cli/help.h"
#include "cli/preview.h"
#include "cli/render/output.h"

/* Otherwise a socket could take the number of a closed stream, and be sent our output. */
static void occupy_closed_streams(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
		if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDONLY) < 0)
			return;
	}
}

/* Takes the command's name out of the words. Options may stand before it. */
static const char *take_command_name(struct arena *a, int argc, char **argv, struct strings *rest)
{
	const char *name = NULL;

	for (int i = 1; i < argc; i++) {
		if (!name && str_eq(argv[i], "--version"))
			name = "version";
		else if (!name && argv[i][0] != '-')
			name = argv[i];
		else
			strings_add(a, rest, argv[i]);
	}
	return name;
}

static bool check_arguments(const struct invocation *in, struct err *e)
{
	const struct command *command = in->command;
	int given = (int)in->args.count;

	if (given < command->min_args && command->missing)
		return err_set(e, ERR_USAGE, "%s", command->missing);
	if (given < command->min_args)
		return err_set(e, ERR_USAGE, "missing arguments; usage: geas %s %s", command->name,
			       command->usage);
	if (command->max_args == ANY_NUMBER || given <= command->max_args)
		return true;

	struct strings extra = args_from(in, (size_t)command->max_args);

	return err_set(e, ERR_USAGE, "unrecognized args: [\"%s\"]",
		       strings_join(in->arena, extra, "\" \""));
}

static bool choose_format(struct invocation *in, struct err *e)
{
	struct strings formats =
		strings_split(in->arena, str_or(in->command->formats, "text json"), " ");

	in->format_asked_for = in->format != NULL;
	if (in->command->formats && !in->format)
		in->format = formats.items[0];
	if (!in->format || strings_contain(formats, in->format))
		return true;
	return err_set(e, ERR_USAGE,
		       "invalid value \"%s\" for option --format: unknown format \"%s\"%s",
		       in->format, in->format, suggest_hint(in->arena, in->format, formats));
}

static bool parse(struct invocation *in, int argc, char **argv, bool *wants_help, struct err *e)
{
	struct command_line line = { 0 };
	const char *name = take_command_name(in->arena, argc, argv, &line.words);
	const struct command *command = catalog_find(in->arena, name ? name : "help", e);

	if (!command)
		return false;
	in->command = command;
	in->options = arena_alloc(in->arena, command->options_size);
	if (command->defaults)
		memcpy(in->options, command->defaults, command->options_size);

	struct flag_sets sets = catalog_flags(in, command);

	line.flags_end_after = command->flags_end_after;
	if (!flags_parse(in->arena, &line, sets.items, sets.count, e))
		return false;
	in->args = line.positionals;
	*wants_help = line.help && name;
	if (in->color && in->no_color)
		return err_set(e, ERR_USAGE, "cannot mix --no-color and --color");
	return *wants_help || (check_arguments(in, e) && choose_format(in, e));
}

static bool run(struct invocation *in, struct err *e)
{
	if (!preview_begin(in, e) || !in->command->run(in, e)) {
		if (e->code != ERR_USAGE && e->msg[0])
			output_empty_if_unanswered(in);
		return false;
	}
	preview_end(in);
	return true;
}

int cli_main(int argc, char **argv)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct invocation in = { .arena = &a };
	struct err e = { 0 };
	bool wants_help = false;

	occupy_closed_streams();
	signal(SIGPIPE, SIG_IGN);

	bool ok = parse(&in, argc, argv, &wants_help, &e);

	output_begin(&in);
	if (ok && wants_help)
		help_print(&in, in.command);
	else if (ok)
		ok = run(&in, &e);
	if (output_end(&in, ok, &e))
		return in.exit_status;

	if (in.exit_status == 0)
		in.exit_status = e.code == ERR_USAGE ? 2 : 1;
	if (e.msg[0])
		output_error(&in, "%s", e.msg);
	return in.exit_status;
}
