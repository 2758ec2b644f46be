/* suspend-relation and resume-relation. */
#include "cli/client/session.h"
#include "cli/command_list.h"

static bool set_suspended(struct invocation *in, bool suspended, const char *message, struct err *e)
{
	json_t *params = json_keep(in->arena, json_pack("{s:b}", "all-or-nothing", true));
	json_t *items = json_child_array(params, "args");

	STRINGS_EACH (text, in->args) {
		json_t *item = json_push(items, json_object());
		int64_t id;

		if (!str_to_int(str_trim(in->arena, text), &id) || id < 0)
			return err_set(e, ERR_USAGE, "relation ID \"%s\" not valid", text);
		json_put_int(item, "relation-id", id);
		json_put_bool(item, "suspended", suspended);
		json_put_text(item, "message", message);
	}

	json_t *results =
		session_call_bulk(session_open_model(in, e), "Application.SetRelationsSuspended",
				  json_incref(params), in->args.count, e);

	return results && results_check(results, e);
}

struct suspend_options {
	const char *message;
};

static bool suspend_relation(struct invocation *in, struct err *e)
{
	const struct suspend_options *options = in->options;

	return set_suspended(in, true, options->message, e);
}

static bool resume_relation(struct invocation *in, struct err *e)
{
	return set_suspended(in, false, "", e);
}

static const struct flag suspend_flags[] = {
	{ "message", 0, "The reason, which both models show", AT(struct suspend_options, message) },
	{ 0 },
};

const struct command cmd_suspend_relation = {
	.name = "suspend-relation",
	.usage = "<id> [...]",
	.summary = "Suspend relations to this model's offers.",
	.help = "The units of both models run their departed and broken hooks, but the relation\n"
		"stays. `geas offers` lists the IDs.\n"
		"\n"
		"Example:\n"
		"    geas suspend-relation 7 --message 'over quota'\n",
	.min_args = 1,
	.max_args = ANY_NUMBER,
	.missing = "no relation ids specified",
	.shared = WITH_MODEL | WITH_PREVIEW,
	OPTIONS(struct suspend_options, suspend_flags),
	.run = suspend_relation,
};

const struct command cmd_resume_relation = {
	.name = "resume-relation",
	.usage = "<id> [...]",
	.summary = "Resume suspended relations to this model's offers.",
	.help = "Each starts afresh, under the same ID. Its user must still be allowed to consume\n"
		"the offer.\n",
	.min_args = 1,
	.max_args = ANY_NUMBER,
	.missing = "no relation ids specified",
	.shared = WITH_MODEL | WITH_PREVIEW,
	.run = resume_relation,
};
