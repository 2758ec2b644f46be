#include "agent/host/local_exec.h"

#include "agent/host/layout.h"
#include "agent/tools/frames.h"
#include "spec/names.h"
#include "spec/script.h"

#define USAGE                                                                        \
	"Usage: juju-exec [options] [<unit>] <command> [...]\n\n"                    \
	"Run a command as a hook would run: under the machine lock, with the hook\n" \
	"tools. The unit may be left out if the machine has only one.\n\nOptions:\n"

struct exec_options {
	const char *unit, *relation, *remote_unit, *remote_application;
	bool no_context, force_remote_unit;
};

#define OPTION(member) AT(struct exec_options, member)

static const struct flag exec_flags[] = {
	{ NULL, 'u', "The unit", OPTION(unit) },
	{ "no-context", 0, "Take the lock, but run as no unit", OPTION(no_context) },
	{ "relation", 'r', "Run as in a hook of this relation", OPTION(relation) },
	{ "remote-unit", 0, "The relation's remote unit", OPTION(remote_unit) },
	{ "remote-app", 0, "The relation's remote application", OPTION(remote_application) },
	{ "force-remote-unit", 0, "Do not check the remote unit", OPTION(force_remote_unit) },
	{ 0 },
};

static void relay_output(void *context, const struct process_result *result)
{
	struct tool_request *request = context;
	SCOPED(buf_free) struct buf frames = { 0 };

	frame_put_stream(&frames, FRAME_STDOUT, result->out.bytes, result->out.length);
	frame_put_stream(&frames, FRAME_STDERR, result->err.bytes, result->err.length);
	request->send(request, &frames);
}

static void relay_end(void *context, int exit_code, const struct err *failure)
{
	struct tool_request *request = context;
	SCOPED(buf_free) struct buf frames = { 0 };
	uint8_t status = (uint8_t)exit_code;

	if (failure) {
		tool_request_finish(request, failure);
		return;
	}
	frame_put(&frames, FRAME_EXIT, &status, sizeof status);
	request->send(request, &frames);
}

/* NULL if the word names no unit. */
static const char *unit_named(struct arena *a, const char *word)
{
	const char *name;
	struct err not_a_tag;

	if (unit_name_valid(word))
		return word;
	return tag_parse(a, word, TAG_UNIT, &name, &not_a_tag) ? name : NULL;
}

/* Takes the unit off the front of the words, if it is there. */
static bool choose_unit(struct arena *a, const struct exec_options *options, struct strings *words,
			const char **unit, struct err *e)
{
	const char *given = options->unit;

	if (options->no_context)
		return (!given && !options->relation) ||
		       err_set(e, ERR_USAGE, "--no-context cannot be used with a unit or relation");
	if (!given && words->count && unit_named(a, words->items[0])) {
		given = *words->items++;
		words->count--;
	}

	struct strings units = layout_units(a);
	if (str_empty(given) && units.count != 1)
		return err_set(e, ERR_USAGE, "missing unit-name; this machine has %zu units",
			       units.count);
	*unit = str_empty(given) ? units.items[0] : unit_named(a, given);
	return (*unit && strings_contain(units, *unit)) ||
	       err_set(e, ERR_NOT_FOUND, "unit \"%s\" not found on this machine", given);
}

static bool choose_relation(const struct exec_options *options, int64_t *id, struct err *e)
{
	if (!options->relation) {
		const char *remote = str_or(options->remote_unit, options->remote_application);

		return !remote ||
		       err_set(e, ERR_NOT_VALID, "remote %s: %s, provided without a relation",
			       options->remote_unit ? "unit" : "app", remote);
	}

	const char *colon = strrchr(options->relation, ':');
	return (str_to_int(colon ? colon + 1 : options->relation, id) && *id >= 0) ||
	       err_set(e, ERR_NOT_VALID, "invalid relation id");
}

bool local_exec_serve(struct agent *core, struct tool_request *request, struct err *e)
{
	struct arena *a = &request->arena;
	struct exec_options options = { 0 };
	struct command_line line = { .words = { request->words.items + 1,
						request->words.count - 1 } };

	if (!flags_parse(a, &line, &(struct flag_set){ exec_flags, &options }, 1, e))
		return false;
	if (line.help) {
		buf_puts(&request->output, USAGE);
		flags_describe(&request->output, exec_flags);
		tool_request_finish(request, NULL);
		return true;
	}

	struct exec_request exec = {
		.relation = NO_RELATION,
		.remote_unit = options.remote_unit,
		.remote_application = options.remote_application,
		.force_remote_unit = options.force_remote_unit,
		.context = request,
		.output = relay_output,
		.done = relay_end,
	};
	if (!choose_unit(a, &options, &line.positionals, &exec.unit, e) ||
	    !choose_relation(&options, &exec.relation, e))
		return false;
	if (line.positionals.count == 0)
		return err_set(e, ERR_USAGE, "missing commands");
	exec.command = script_from_words(a, line.positionals);
	agent_exec(core, &exec);
	return true;
}
