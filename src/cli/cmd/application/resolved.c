/* resolved. */
#include "cli/client/session.h"
#include "cli/command_list.h"
#include "cli/entity_args.h"

struct retry_options {
	bool all, no_retry, kill_hook;
};

static bool check_units(struct invocation *in, struct err *e)
{
	const struct retry_options *options = in->options;

	if (options->all == (in->args.count > 0))
		return err_set(e, ERR_USAGE,
			       options->all ? "specifying unit names(s) with --all not supported"
					    : "no unit specified");
	STRINGS_EACH (arg, in->args)
		if (!unit_name_valid(arg))
			return err_set(e, ERR_USAGE, "unit name \"%s\" not valid", arg);
	return true;
}

static bool resolved(struct invocation *in, struct err *e)
{
	const struct retry_options *options = in->options;

	if (!check_units(in, e))
		return false;
	if (options->kill_hook && options->all)
		return err_set(e, ERR_USAGE, "--kill-hook takes the names of units, and not --all");

	const char *method =
		options->kill_hook ? "Geas.KillHooks" : "Application.ResolveUnitErrors";
	json_t *units = entity_params(in->arena, TAG_UNIT, in->args);
	json_t *params = options->kill_hook ? units : json_pack("{s:o}", "tags", units);

	json_put_bool(params, "retry", !options->no_retry);
	json_put_bool(params, "all", options->all);
	json_put_bool(params, "all-or-nothing", true);

	json_t *response = session_call(session_open_model(in, e), method, params, e);

	return response && results_check(json_object_get(response, "results"), e);
}

static const struct flag resolved_flags[] = {
	{ "all", 0, "Every unit that is in error", AT(struct retry_options, all) },
	{ "no-retry", 0, "Skip the failed hook", AT(struct retry_options, no_retry) },
	{ "kill-hook", 0, "Kill the hook that is running, and treat it as failed",
	  AT(struct retry_options, kill_hook) },
	{ 0 },
};

const struct command cmd_resolved = {
	.name = "resolved",
	.aliases = "resolve",
	.usage = "<unit> [...] | --all",
	.summary = "Run a unit's failed hook again, or skip it.",
	.help = "`geas why` shows the last lines that the hook printed.\n"
		"\n"
		"Examples:\n"
		"    geas resolved db/0\n"
		"    geas resolved db/0 --kill-hook\n"
		"    geas resolved --all --no-retry\n",
	.max_args = ANY_NUMBER,
	.shared = WITH_MODEL | WITH_PREVIEW,
	OPTIONS(struct retry_options, resolved_flags),
	.run = resolved,
};
