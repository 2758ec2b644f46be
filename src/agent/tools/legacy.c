/* The tools that Juju 3.6 still has, and Juju 4 does not. */
#include "agent/tools/table.h"
#include "proto/calls.h"

/* Arguments beyond those that it needs are labels. */
static bool ask_about_payload(struct tool_call *call, const char *method, size_t needed,
			      struct payload payload, struct err *e)
{
	if (call->args.count < needed)
		return err_set(e, ERR_USAGE, "missing required arguments");

	payload.unit = call->facts->unit;
	payload.labels = (struct strings){ call->args.items + needed, call->args.count - needed };
	context_call(call->context, method, ENCODE_STRUCT(payload, &payload),
		     tool_await(call, NULL));
	return true;
}

static bool payload_register(struct tool_call *call, struct err *e)
{
	struct payload payload = { .type = tool_arg(call, 0),
				   .class = tool_arg(call, 1),
				   .id = tool_arg(call, 2) };

	return ask_about_payload(call, "RegisterPayload", 3, payload, e);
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
	struct payload payload = { .class = tool_arg(call, 0),
				   .id = tool_arg(call, 1),
				   .status = tool_arg(call, 2) };

	return ask_about_payload(call, "SetPayloadStatus", 3, payload, e);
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
	struct payload payload = { .class = tool_arg(call, 0), .id = tool_arg(call, 1) };

	return ask_about_payload(call, "UnregisterPayload", 2, payload, e);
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

static bool add_metric(struct tool_call *call, struct err *e)
{
	const struct metric_options *options = call->options;
	struct arena *a = call->arena;

	if (!tool_pairs(a, call->args, true, e))
		return err_wrap(e, "invalid metrics");
	if (!tool_pairs(a, strings_split(a, options->labels, ","), true, e))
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
