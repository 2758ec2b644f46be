/* offer and remove-offer. */
#include "base/file.h"
#include "cli/client/target.h"
#include "cli/cmd/offer/source.h"
#include "cli/command_list.h"
#include "cli/prompt.h"
#include "cli/render/output.h"
#include "spec/names.h"

struct offered {
	const char *model; /* or NULL */
	const char *application;
	struct strings endpoints;
};

/* An owner's name may have dots too. */
static bool parse_offered(struct arena *a, const char *text, struct offered *offered, struct err *e)
{
	const char *endpoints;

	if (!str_cut(a, text, ':', &offered->application, &endpoints))
		return err_set(e, ERR_REFUSED,
			       "endpoints must conform to format"
			       " \"<application-name>:<endpoint-name>[,...]\"");

	const char *dot = strrchr(offered->application, '.');

	if (dot) {
		offered->model = arena_strndup(a, text, (size_t)(dot - offered->application));
		offered->application = dot + 1;
	}
	offered->endpoints = strings_split(a, endpoints, ",");
	if (dot && !model_name_valid(path_base(offered->model)))
		return err_set(e, ERR_NOT_VALID, "model name \"%s\" not valid",
			       path_base(offered->model));
	if (!application_name_valid(offered->application))
		return err_set(e, ERR_NOT_VALID, "application name \"%s\" not valid",
			       offered->application);
	return offered->endpoints.count ||
	       err_set(e, ERR_REFUSED, "specify endpoints for %s", offered->application);
}

static bool send_offer(struct invocation *in, const struct target *model, json_t *item,
		       struct err *e)
{
	json_put_text(item, "model-tag", tag_format(in->arena, TAG_MODEL, model->model_uuid));
	return session_call_one(session_open_controller(in, model->controller, e),
				"ApplicationOffers.Offer", json_pack("{s:[O]}", "Offers", item), e);
}

static bool offer(struct invocation *in, struct err *e)
{
	struct arena *a = in->arena;
	struct offered offered = { 0 };
	struct target model;

	if (!parse_offered(a, in->args.items[0], &offered, e) ||
	    !target_model(in, offered.model, &model, e))
		return false;

	const char *name = in->args.count > 1 ? in->args.items[1] : offered.application;
	json_t *item = json_keep(a, json_object());

	json_put_text(item, "offer-name", name);
	json_put_text(item, "application-name", offered.application);
	STRINGS_EACH (endpoint, offered.endpoints)
		json_put_text(json_child_object(item, "endpoints"), endpoint, endpoint);

	bool sent = send_offer(in, &model, item, e);

	/* Another client may have replaced the model with one of the same name. */
	if (!sent && e->code == ERR_NOT_FOUND && strstr(e->msg, model.model_uuid))
		sent = target_model_refresh(in, &model, e) && send_offer(in, &model, item, e);
	if (sent)
		output_info(in, "Application \"%s\" endpoints [%s] available at \"%s.%s\"",
			    offered.application, strings_join(a, offered.endpoints, ", "),
			    model.model, name);
	return sent;
}

const struct command cmd_offer = {
	.name = "offer",
	.usage = "[<model>.]<application>:<endpoint>[,...] [<name>]",
	.summary = "Offer an application's endpoints to other models.",
	.help = "The offer takes the application's name, unless it is given one. Offering again\n"
		"replaces its endpoints, but cannot drop one that is in use. `geas grant` lets\n"
		"other users consume it.\n"
		"\n"
		"Examples:\n"
		"    geas offer postgresql:db\n"
		"    geas offer cos.loki:logging,tracing logs\n",
	.min_args = 1,
	.max_args = 2,
	.missing = "an offer must at least specify application endpoint",
	.shared = WITH_CONTROLLER | WITH_PREVIEW,
	.run = offer,
};

struct remove_options {
	bool force;
};

/* Gives their paths, and the controller that they are all on. */
static bool read_urls(struct invocation *in, struct strings *paths, struct target *target,
		      struct err *e)
{
	const char *controller = NULL;

	STRINGS_EACH (text, in->args) {
		struct offer_url url;

		if (!source_parse(in, text, &url, e) ||
		    !target_controller(in, url.controller, target, e))
			return false;
		if (url.endpoint)
			return err_set(e, ERR_REFUSED,
				       "\"%s\" names an endpoint; name only the offer", text);
		if (controller && !str_eq(controller, target->controller))
			return err_set(e, ERR_REFUSED,
				       "all offer URLs must use the same controller");
		controller = target->controller;
		strings_add(in->arena, paths, offer_url_path(in->arena, url));
	}
	return true;
}

static bool remove_offer(struct invocation *in, struct err *e)
{
	const struct remove_options *options = in->options;
	struct strings paths = { 0 };
	struct target target;

	if (!read_urls(in, &paths, &target, e))
		return false;
	if (options->force && !in->no_prompt && !in->dry_run) {
		output_warning(in, "This command will remove offers, with all their relations: %s",
			       strings_join(in->arena, paths, ", "));
		if (!prompt_confirm(in, e))
			return err_wrap(e, "offer removal");
	}

	json_t *params = json_pack("{s:o, s:b, s:b}", "offer-urls", json_from_strings(paths),
				   "force", options->force, "all-or-nothing", true);
	json_t *results =
		session_call_bulk(session_open(in, &target, e), "ApplicationOffers.DestroyOffers",
				  params, paths.count, e);

	JSON_EACH (result, results)
		result_warn(in, result);
	return results && results_check(results, e);
}

static const struct flag remove_flags[] = {
	{ "force", 0, "Remove its relations too", AT(struct remove_options, force) },
	{ 0 },
};

const struct command cmd_remove_offer = {
	.name = "remove-offer",
	.usage = "<offer> | <offer URL> [...]",
	.summary = "Remove offers.",
	.help = "A name is of an offer in the current model. One that has relations is refused\n"
		"without --force. Models that consumed it show it as terminated.\n"
		"\n"
		"Examples:\n"
		"    geas remove-offer postgresql\n"
		"    geas remove-offer admin/data.postgresql --force -y\n",
	.min_args = 1,
	.max_args = ANY_NUMBER,
	.missing = "no offers specified",
	.shared = WITH_CONTROLLER | WITH_PROMPT | WITH_PREVIEW,
	OPTIONS(struct remove_options, remove_flags),
	.run = remove_offer,
};
