/* The tools that Juju 3.6 still has, and Juju 4 does not. */
#include "agent/context_unit.h"
#include "agent/tools/table.h"

/* Params with the first arguments under these keys, and the others as labels. */
static bool ask_about_payload(struct tool_call *call, const char *method, const char *keys,
			      struct err *e)
{
	struct strings names = strings_split(call->arena, keys, " ");

	if (call->args.count < names.count)
		return err_set(e, ERR_USAGE, "missing required arguments");

	json_t *params = json_object();
	for (size_t i = 0; i < call->args.count; i++) {
		if (i < names.count)
			json_put_text(params, names.items[i], call->args.items[i]);
		else
			json_push(json_child_array(params, "labels"),
				  json_from_text(call->args.items[i]));
	}
	context_ask(call->context, method, params, tool_await(call, NULL));
	return true;
}

static bool payload_register(struct tool_call *call, struct err *e)
{
	return ask_about_payload(call, "RegisterPayload", "type class id", e);
}

const struct tool tool_payload_register = {
	.name = "payload-register",
	.usage = "<type> <class> <id> [<tag> ...]",
	.summary = "Say that the charm has started a payload that its metadata declares.",
	.max_args = ANY_NUMBER,
	.run = payload_register,
};

static bool payload_status_set(struct tool_call *call, struct err *e)
{
	return ask_about_payload(call, "SetPayloadStatus", "class id status", e);
}

const struct tool tool_payload_status_set = {
	.name = "payload-status-set",
	.usage = "<class> <id> <starting | running | stopping | stopped>",
	.summary = "Set the status of a registered payload.",
	.max_args = 3,
	.run = payload_status_set,
};

static bool payload_unregister(struct tool_call *call, struct err *e)
{
	return ask_about_payload(call, "UnregisterPayload", "class id", e);
}

const struct tool tool_payload_unregister = {
	.name = "payload-unregister",
	.usage = "<class> <id>",
	.summary = "Say that a payload has gone.",
	.max_args = 2,
	.run = payload_unregister,
};

struct metric_options {
	const char *labels;
};

/* Neither half may be empty, and no key may come twice. */
static bool check_pairs(struct arena *a, struct strings pairs, struct err *e)
{
	struct strings keys = { 0 };

	for (size_t i = 0; i < pairs.count; i++) {
		const char *key = NULL;
		const char *value = NULL;

		if (!str_cut(a, pairs.items[i], '=', &key, &value) || !*key || !*value)
			return err_set(e, ERR_USAGE, "expected \"key=value\", got \"%s\"",
				       pairs.items[i]);
		if (strings_contain(keys, key))
			return err_set(e, ERR_USAGE, "key \"%s\" specified more than once", key);
		strings_add(a, &keys, key);
	}
	return true;
}

static bool add_metric(struct tool_call *call, struct err *e)
{
	const struct metric_options *options = call->options;
	struct arena *a = call->arena;

	if (!check_pairs(a, call->args, e))
		return err_wrap(e, "invalid metrics");
	if (!str_empty(options->labels) &&
	    !check_pairs(a, strings_split(a, options->labels, ","), e))
		return err_wrap(e, "invalid labels");
	return err_set(e, ERR_NOT_SUPPORTED,
		       "cannot record metric: metrics not allowed in this context; they belong to"
		       " the collect-metrics hook, which Geas does not run");
}

static const struct flag metric_flags[] = {
	{ "labels", 'l', "KEY=VALUE pairs, joined by commas", AT(struct metric_options, labels) },
	{ 0 },
};

const struct tool tool_add_metric = {
	.name = "add-metric",
	.usage = "<key>=<value> [...]",
	.summary = "Fail, as it does in every hook but collect-metrics, which Geas does not run.",
	.flags = metric_flags,
	.options_size = sizeof(struct metric_options),
	.if_no_args = "no metrics specified",
	.max_args = ANY_NUMBER,
	.run = add_metric,
};
