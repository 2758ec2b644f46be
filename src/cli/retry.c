/* resolved and retry-provisioning: the commands that clear an error. */
#include "cli/entity_args.h"
#include "cli/families.h"
#include "cli/session.h"

struct retry_options {
	bool all, no_retry;
};

static bool check_targets(struct invocation *in, enum tag_kind kind, struct err *e)
{
	const struct retry_options *options = in->options;

	if (!options->all)
		return entities_check(kind, in->args, e);
	return in->args.count == 0 || err_set(e, ERR_USAGE, "specify names or --all, but not both");
}

/* Takes the caller's reference to `params`. */
static bool send_retry(struct invocation *in, const char *method, json_t *params, struct err *e)
{
	const struct retry_options *options = in->options;

	json_keep(in->arena, params);
	json_put_bool(params, "all", options->all);
	json_put_bool(params, "all-or-nothing", true);

	struct session *s = session_open_model(in, e);
	json_t *response = s ? session_call(s, method, json_incref(params), e) : NULL;

	return response && results_check(json_object_get(response, "results"), e);
}

static bool resolved(struct invocation *in, struct err *e)
{
	const struct retry_options *options = in->options;

	if (!check_targets(in, TAG_UNIT, e))
		return false;

	json_t *params =
		json_pack("{s:o, s:b}", "tags", entity_params(in->arena, TAG_UNIT, in->args),
			  "retry", !options->no_retry);

	return send_retry(in, "Application.ResolveUnitErrors", params, e);
}

static bool retry_provisioning(struct invocation *in, struct err *e)
{
	if (!check_targets(in, TAG_MACHINE, e))
		return false;

	json_t *params =
		json_pack("{s:o}", "machines", entity_tags(in->arena, TAG_MACHINE, in->args));

	return send_retry(in, "MachineManager.RetryProvisioning", params, e);
}

static const struct flag resolved_flags[] = {
	{ "all", 0, "Every unit that is in error", AT(struct retry_options, all) },
	{ "no-retry", 0, "Skip the failed hook", AT(struct retry_options, no_retry) },
	{ 0 },
};

static const struct flag retry_provisioning_flags[] = {
	{ "all", 0, "Every machine that failed", AT(struct retry_options, all) },
	{ 0 },
};

const struct command retry_commands[] = {
	{
		.name = "resolved",
		.aliases = "resolve",
		.usage = "<unit> [...] | --all",
		.summary = "Run a unit's failed hook again, or skip it.",
		.help = "`geas why` shows the last lines that the hook printed.\n"
			"\n"
			"Examples:\n"
			"    geas resolved db/0\n"
			"    geas resolved --all --no-retry\n",
		.max_args = ANY_NUMBER,
		.shared = WITH_MODEL | WITH_PREVIEW,
		.flags = resolved_flags,
		OPTIONS(struct retry_options),
		.run = resolved,
	},
	{
		.name = "retry-provisioning",
		.usage = "<machine> [...] | --all",
		.summary = "Try again now to start a machine that failed to.",
		.help = "`geas status` shows the cloud's reason for the failure.\n"
			"\n"
			"Example:\n"
			"    geas retry-provisioning 3 4/lxd/0\n",
		.max_args = ANY_NUMBER,
		.shared = WITH_MODEL | WITH_PREVIEW,
		.flags = retry_provisioning_flags,
		OPTIONS(struct retry_options),
		.run = retry_provisioning,
	},
	{ 0 },
};
