/* grant and revoke. */
#include "base/file.h"
#include "cli/client/target.h"
#include "cli/command_list.h"
#include "spec/access.h"
#include "spec/names.h"
#include "spec/offer_url.h"

static size_t count_offers(struct invocation *in)
{
	struct offer_url url;
	size_t count = 0;

	STRINGS_EACH (name, args_from(in, 2))
		count +=
			offer_url_parse(in->arena, name, &url, &(struct err){ 0 }) && !url.endpoint;
	return count;
}

static bool check_model_names(struct invocation *in, struct err *e)
{
	for (size_t i = 2; i < in->args.count; i++) {
		const char *name = in->args.items[i];
		const char *prefix;

		str_cut(in->arena, name, ':', &prefix, &name);
		if (!model_name_valid(path_base(name)))
			return err_set(e, ERR_USAGE, "model name \"%s\" not valid",
				       path_base(name));
	}
	return true;
}

static bool check_level(struct invocation *in, const char *level, struct err *e)
{
	enum model_access to_model;
	enum controller_access to_controller;

	if (str_eq(level, "add-model"))
		return err_set(e, ERR_USAGE,
			       "\"add-model\" access is to a cloud; use \"geas %s-cloud\"",
			       in->command->name);
	if (in->args.count == 2 && model_access_require(level, &to_model, e))
		return err_set(e, ERR_USAGE,
			       "You have specified a model access permission \"%s\".\n"
			       "Name one or more models.",
			       level);
	if (in->args.count == 2)
		return controller_access_require(level, &to_controller, e);
	if (controller_access_require(level, &to_controller, e))
		return err_set(e, ERR_USAGE,
			       "You have specified a controller access permission \"%s\".\n"
			       "Name no model.",
			       level);
	if (count_offers(in))
		return offer_access_parse(level) ||
		       err_set(e, ERR_USAGE, "\"%s\" offer access not valid", level);
	return model_access_require(level, &to_model, e) || err_set(e, ERR_USAGE, "%s", e->msg);
}

static bool check_arguments(struct invocation *in, struct err *e)
{
	if (in->args.count < 2)
		return err_set(e, ERR_USAGE, "no %s specified",
			       in->args.count ? "permission level" : "user");

	size_t offers = count_offers(in);

	if (offers && offers < in->args.count - 2)
		return err_set(e, ERR_USAGE,
			       "either specify model names or offer URLs but not both");
	return (offers || check_model_names(in, e)) && check_level(in, in->args.items[1], e) &&
	       (user_name_valid(in->args.items[0]) ||
		err_set(e, ERR_NOT_VALID, "invalid username: \"%s\"", in->args.items[0]));
}

/* Says in the change which model or offer it is for. */
static bool name_subject(struct session *s, const char *name, json_t *change, struct err *e)
{
	struct invocation *in = s->in;
	struct target model;
	struct offer_url url;

	if (!offer_url_parse(in->arena, name, &url, e) || url.endpoint)
		return target_model(in, name, &model, e) &&
		       json_put(change, "model-tag",
				json_from_text(tag_format(in->arena, TAG_MODEL, model.model_uuid)));
	json_put_text(change, "offer-url", offer_url_path(in->arena, url));
	return !url.controller || str_eq(url.controller, s->target.controller) ||
	       err_set(e, ERR_USAGE, "offer \"%s\" is on another controller; add -c %s", name,
		       url.controller);
}

/* The command's name is the API's word for the action. */
static bool change_access(struct invocation *in, struct err *e)
{
	struct arena *a = in->arena;
	struct session *s = check_arguments(in, e) ? session_open_controller(in, NULL, e) : NULL;
	if (!s)
		return false;

	const char *tag = tag_format(a, TAG_USER, in->args.items[0]);
	const char *level = in->args.items[1];
	json_t *params = json_keep(a, json_pack("{s:b}", "all-or-nothing", true));
	json_t *change = json_keep(a, json_pack("{s:s, s:s, s:s}", "user-tag", tag, "action",
						in->command->name, "access", level));
	json_t *changes = json_child_array(params, "changes");
	if (in->args.count == 2) {
		json_array_append(changes, change);
		return session_call_one(s, "Controller.ModifyControllerAccess", json_incref(params),
					e);
	}
	STRINGS_EACH (name, args_from(in, 2))
		if (!name_subject(s, name, json_push(changes, json_copy(change)), e))
			return false;

	const char *method = count_offers(in) ? "ApplicationOffers.ModifyOfferAccess"
					      : "ModelManager.ModifyModelAccess";
	json_t *results =
		session_call_bulk(s, method, json_incref(params), json_array_size(changes), e);
	return results && results_check(results, e);
}

const struct command cmd_grant = {
	.name = "grant",
	.usage = "<user> <access> [<model> ... | <offer URL> ...]",
	.summary = "Give a user access to models, to offers, or to the controller.",
	.help = "A model has read, write and admin; an offer has read, consume and admin; the\n"
		"controller has login and superuser. Each level includes those before it.\n"
		"\n"
		"    geas grant ana write staging production\n"
		"    geas grant ana consume admin/data.postgresql\n"
		"    geas grant ana superuser\n",
	.max_args = ANY_NUMBER,
	.shared = WITH_CONTROLLER | WITH_PREVIEW,
	.run = change_access,
};

const struct command cmd_revoke = {
	.name = "revoke",
	.usage = "<user> <access> [<model> ... | <offer URL> ...]",
	.summary = "Take a level of access from a user.",
	.help = "The user keeps the level below it: revoking write leaves read, and revoking read\n"
		"leaves nothing. Connections that are open lose the access too. A user who\n"
		"may no longer consume an offer has their relations to it suspended.\n",
	.max_args = ANY_NUMBER,
	.shared = WITH_CONTROLLER | WITH_PREVIEW,
	.run = change_access,
};
