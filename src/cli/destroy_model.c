/* destroy-model. */
#include "base/clock.h"
#include "cli/families.h"
#include "cli/output.h"
#include "cli/removal.h"
#include "cli/target.h"
#include "spec/names.h"

struct destroy_options {
	struct removal_options removal;
	struct duration timeout;
};

/* By now another command may have given the name to a new model, whose entry must stay. */
static bool forget_model(struct arena *a, const struct target *model, struct err *e)
{
	SCOPED(client_edit_end) struct client_edit edit = { 0 };

	if (!client_edit_begin(a, &edit, e))
		return false;
	if (str_eq(client_model_uuid(&edit.files, model->controller, model->model),
		   model->model_uuid))
		client_model_remove(&edit.files, model->controller, model->model);
	return client_edit_commit(&edit, e);
}

static bool request_destruction(struct session *s, const struct target *model, struct err *e)
{
	struct arena *a = s->in->arena;
	const struct destroy_options *options = s->in->options;
	json_t *item = json_pack("{s:s}", "model-tag", tag_format(a, TAG_MODEL, model->model_uuid));
	struct removal removal = {
		.session = s,
		.options = &options->removal,
		.question = ASK_FOR_NAME,
		.kind = "model",
		.method = "ModelManager.DestroyModels",
		.params = json_keep(a, json_pack("{s:[o]}", "models", item)),
		.items_key = "models",
	};

	if (options->timeout.given)
		json_put_int(item, "max-wait", options->timeout.ms * NANOSECONDS_PER_MS);
	strings_add(a, &removal.names, model_short_name(a, model->model, model->user));
	return removal_run(&removal, e);
}

static bool await_destruction(struct session *s, const struct target *model, struct err *e)
{
	output_info(s->in, "Destroying model");
	if (!session_call(s, "Geas.WaitModelsGone",
			  json_pack("{s:[s]}", "uuids", model->model_uuid), e))
		return err_wrap(e,
				"the destruction is stored and will go on, but cannot be watched");
	output_info(s->in, "Model destroyed.");
	return forget_model(s->in->arena, model, e);
}

static bool destroy_model(struct invocation *in, struct err *e)
{
	const struct destroy_options *options = in->options;
	struct target model;

	if (in->args.count == 0 || str_empty(in->args.items[0]))
		return err_set(e, ERR_USAGE, "no model specified");
	if (options->timeout.given && !options->removal.force)
		return err_set(e, ERR_USAGE, "--timeout can only be used with --force (dangerous)");
	if (!removal_options_check(&options->removal, e) ||
	    !target_model(in, in->args.items[0], &model, e))
		return false;

	struct session *s = session_open_controller(in, model.controller, e);

	return s && request_destruction(s, &model, e) &&
	       (in->dry_run || await_destruction(s, &model, e));
}

static const struct flag destroy_flags[] = {
	REMOVAL_FLAGS(struct destroy_options),
	{ "timeout", 't', "With --force, how long hooks may take",
	  AT(struct destroy_options, timeout) },
	REMOVAL_STORAGE_FLAGS(struct destroy_options),
	{ 0 },
};

const struct command destroy_model_commands[] = {
	{
		.name = "destroy-model",
		.usage = "[<controller>:]<model>",
		.summary = "Destroy a model, with all its applications and machines.",
		.help = "The command lists what goes, asks for the model's name, and shows what it is\n"
			"waiting for. It returns once the name is free. Interrupting it stops only the\n"
			"waiting: run it again to go on watching, or to add --force.\n"
			"\n"
			"Examples:\n"
			"    geas destroy-model staging --dry-run\n"
			"    geas destroy-model staging --no-prompt --force --no-wait\n",
		.max_args = 1,
		.shared = WITH_LOGIN | WITH_PROMPT | WITH_PREVIEW,
		.flags = destroy_flags,
		OPTIONS(struct destroy_options),
		.run = destroy_model,
	},
	{ 0 },
};
