#include "cli/catalog.h"

#include "base/suggest.h"
#include "cli/command_list.h"

#define IN(member) AT(struct invocation, member)
#define LIST_COMMAND(name) &cmd_##name,

static const struct command *const commands[] = { COMMANDS(LIST_COMMAND) };

const struct flag global_flags[] = {
	{ "color", 0, "Use colour even when not on a terminal", IN(color) },
	{ "no-color", 0, "Use no colour", IN(no_color) },
	{ "quiet", 'q', "Show no progress or informational messages", IN(quiet) },
	{ "debug", 0, "Show each call to the controller", IN(debug) },
	{ "verbose", 'v', NULL, IN(verbose) },
	{ "show-log", 0, NULL, IN(verbose) },
	{ "logging-config", .unbuilt = true },
	{ "log-file", .unbuilt = true },
	{ 0 },
};

static const struct flag model_flags[] = {
	{ "model", 'm', "Model to use: [controller:][owner/]name, or a UUID", IN(model) },
	{ 0 },
};

static const struct flag controller_flags[] = {
	{ "controller", 'c', "Controller to use", IN(controller) },
	{ 0 },
};

static const struct flag login_flags[] = {
	{ "no-browser-login", 'B', NULL, IN(no_browser_login) },
	{ 0 },
};

static const struct flag prompt_flags[] = {
	{ "no-prompt", 0, "Do not ask for confirmation", IN(no_prompt) },
	{ "yes", 'y', NULL, IN(no_prompt) },
	{ 0 },
};

static const struct flag preview_flags[] = {
	{ "dry-run", 0, "Show what would change, and change nothing", IN(dry_run) },
	{ "exit-code", 0, "With --dry-run, exit with 3 if anything would change", IN(exit_code) },
	{ 0 },
};

static const struct flag preview_format_flags[] = {
	{ "format", 0, "With --dry-run: text (the default), json", IN(format) },
	{ 0 },
};

static const struct {
	unsigned when;
	const struct flag *flags;
} shared_tables[] = {
	{ WITH_MODEL, model_flags },
	{ WITH_CONTROLLER, controller_flags },
	{ WITH_MODEL | WITH_CONTROLLER | WITH_LOGIN, login_flags },
	{ WITH_PROMPT, prompt_flags },
	{ WITH_PREVIEW, preview_flags },
};

/* Juju's commands that Geas lacks, as in docs/compatibility.md. */
static const char unbuilt_commands[] =
	"add-k8s add-secret-backend agree agreements autoload-credentials collect-metrics "
	"documentation metrics migrate remove-k8s remove-secret-backend scale-application "
	"secret-backends set-meter-status show-secret-backend update-k8s update-public-clouds "
	"update-secret-backend upgrade-machine";

const struct command *catalog_find(struct arena *a, const char *name, struct err *e)
{
	struct strings known = { 0 };

	for (size_t c = 0; c < COUNT_OF(commands); c++) {
		struct strings names = strings_split(a, commands[c]->aliases, " ");

		strings_add(a, &names, commands[c]->name);
		if (strings_contain(names, name))
			return commands[c];
		STRINGS_EACH (spelling, names)
			strings_add(a, &known, spelling);
	}

	const char *unlisted = str_or(str_after(name, "list-"), name);
	const char *closest = suggest(name, known);

	if (str_has_word(unbuilt_commands, unlisted))
		return err_null(e, ERR_NOT_IMPLEMENTED, "command \"%s\" is not implemented", name);
	return err_null(e, ERR_NOT_FOUND,
			"geas: \"%s\" is not a geas command. See \"geas --help\".%s%s", name,
			closest ? "\n\nDid you mean:\n\t" : "", str_or(closest, ""));
}

struct strings catalog_names(struct arena *a)
{
	struct strings names = { 0 };

	for (size_t i = 0; i < COUNT_OF(commands); i++)
		strings_add(a, &names, commands[i]->name);
	strings_sort(names);
	return names;
}

static const struct flag *format_flags(struct arena *a, const struct command *command)
{
	struct strings formats = strings_split(a, command->formats, " ");
	struct flag *flags = arena_array(a, 3, sizeof *flags);

	formats.items[0] = arena_printf(a, "%s (the default)", formats.items[0]);
	flags[0] = (struct flag){ "format", 0, strings_join(a, formats, ", "), IN(format) };
	flags[1] = (struct flag){ "output", 'o', "Write the result to this file", IN(output_path) };
	return flags;
}

struct flag_sets catalog_flags(struct invocation *in, const struct command *command)
{
	struct arena *a = in->arena;
	struct flag_sets sets = { 0 };

	if (command->flags)
		ARENA_PUSH(a, sets.items, sets.count,
			   (struct flag_set){ command->flags, in->options });
	for (size_t i = 0; i < COUNT_OF(shared_tables); i++) {
		if (command->shared & shared_tables[i].when)
			ARENA_PUSH(a, sets.items, sets.count,
				   (struct flag_set){ shared_tables[i].flags, in });
	}
	if (command->formats)
		ARENA_PUSH(a, sets.items, sets.count,
			   (struct flag_set){ format_flags(a, command), in });
	else if (command->shared & WITH_PREVIEW)
		ARENA_PUSH(a, sets.items, sets.count,
			   (struct flag_set){ preview_format_flags, in });
	ARENA_PUSH(a, sets.items, sets.count, (struct flag_set){ global_flags, in });
	return sets;
}
