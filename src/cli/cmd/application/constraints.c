/* The constraints of an application and of the model. */
#include "spec/constraints.h"
#include "cli/client/session.h"
#include "cli/command_list.h"
#include "cli/entity_args.h"
#include "cli/machine_args.h"
#include "cli/render/output.h"

/* `reply` is NULL after a failed call. */
static bool print_constraints(struct invocation *in, const json_t *reply, struct err *e)
{
	json_t *constraints =
		reply ? constraints_check(in->arena, json_object_get(reply, "constraints"), e)
		      : NULL;

	if (!constraints)
		return false;
	if (output_is_structured(in))
		output_value(in, json_keep(in->arena, constraints_in_order(constraints)));
	else
		output_printf(in, "%s\n", constraints_format(in->arena, constraints));
	return true;
}

static bool get_for_application(struct invocation *in, struct err *e)
{
	if (!application_arg_check(in->args, e))
		return false;

	struct session *s = session_open_model(in, e);

	if (!s)
		return false;

	json_t *params = entity_params(in->arena, TAG_APPLICATION, in->args);

	json_t *reply = session_call_one(s, "Application.GetConstraints", params, e);

	if (!reply && e->code != ERR_UNAUTHORIZED)
		return err_wrap(e, "unable to get constraints for \"%s\"", in->args.items[0]);
	return print_constraints(in, reply, e);
}

static bool get_for_model(struct invocation *in, struct err *e)
{
	struct session *s = session_open_model(in, e);

	return print_constraints(in, session_call(s, "ModelConfig.GetModelConstraints", NULL, e),
				 e);
}

static bool send_constraints(struct invocation *in, const char *method, const char *application,
			     struct strings words, struct err *e)
{
	json_t *constraints = constraints_from_args(in->arena, words, e);

	if (!constraints)
		return err_set(e, ERR_USAGE, "%s", e->msg);

	struct session *s = session_open_model(in, e);
	json_t *params =
		json_pack("{s:s, s:O}", "application", application, "constraints", constraints);

	return session_call(s, method, params, e) != NULL;
}

static bool set_for_application(struct invocation *in, struct err *e)
{
	if (!application_arg_check(in->args, e))
		return false;
	return send_constraints(in, "Application.SetConstraints", in->args.items[0],
				args_from(in, 1), e);
}

static bool set_for_model(struct invocation *in, struct err *e)
{
	return send_constraints(in, "ModelConfig.SetModelConstraints", "", in->args, e);
}

const struct command cmd_constraints = {
	.name = "constraints",
	.usage = "<application>",
	.summary = "Show an application's constraints.",
	.help = "These override the model's, key by key.\n",
	.max_args = 1,
	.shared = WITH_MODEL,
	.formats = "constraints json yaml",
	.run = get_for_application,
};

const struct command cmd_set_constraints = {
	.name = "set-constraints",
	.usage = "<application> [<key>=<value> ...]",
	.summary = "Replace an application's constraints.",
	.help = "They apply to units that are added afterwards, and override the model's, key\n"
		"by key. An empty value, as in mem=, cancels the model's.\n"
		"\n"
		"Example:\n"
		"    geas set-constraints db mem=8G cores=4\n",
	.max_args = ANY_NUMBER,
	.shared = WITH_MODEL | WITH_PREVIEW,
	.run = set_for_application,
};

const struct command cmd_model_constraints = {
	.name = "model-constraints",
	.summary = "Show the model's constraints.",
	.help = "Every new machine gets these, unless its own or its application's differ.\n",
	.shared = WITH_MODEL,
	.formats = "constraints json yaml",
	.run = get_for_model,
};

const struct command cmd_set_model_constraints = {
	.name = "set-model-constraints",
	.usage = "[<key>=<value> ...]",
	.summary = "Replace the model's constraints.",
	.help = "They apply to machines that are added afterwards.\n"
		"\n"
		"Example:\n"
		"    geas set-model-constraints arch=amd64 mem=2G\n",
	.max_args = ANY_NUMBER,
	.shared = WITH_MODEL | WITH_PREVIEW,
	.run = set_for_model,
};
