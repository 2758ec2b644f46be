/* consume and remove-saas. */
#include "cli/cmd/offer/source.h"
#include "cli/command_list.h"
#include "cli/entity_args.h"
#include "cli/removal.h"
#include "cli/render/output.h"

static bool consume(struct invocation *in, struct err *e)
{
	struct arena *a = in->arena;
	const char *text = in->args.items[0];
	const char *alias = in->args.count > 1 ? in->args.items[1] : NULL;
	struct offer_url url;

	if ((alias && !entity_check(TAG_APPLICATION, alias, e)) ||
	    !offer_url_parse(a, text, &url, e))
		return false;
	if (url.endpoint)
		return err_set(e, ERR_REFUSED, "saas offer \"%s\" shouldn't include endpoint",
			       text);

	struct offer_url shown = url;
	json_t *item = source_consume_item(in, &url, alias, e);
	struct session *s = item ? session_open_model(in, e) : NULL;

	if (!s)
		return false;
	if (!session_call_one(s, "Application.Consume", json_pack("{s:[O]}", "args", item), e))
		return err_wrap(e, "could not consume %s", offer_url_path(a, url));
	shown.owner = url.owner;
	output_info(in, "Added %s as %s", offer_url_format(a, shown), str_or(alias, url.offer));
	return true;
}

const struct command cmd_consume = {
	.name = "consume",
	.usage = "<offer URL> [<name>]",
	.summary = "Add another model's offer to this model.",
	.help = "A URL is [CONTROLLER:][OWNER/]MODEL.OFFER. The controller is any that this\n"
		"client is logged in to, and may be Juju's. The offer can then be related like\n"
		"an application, under its own name or the one given. Consuming it again brings\n"
		"its endpoints up to date.\n"
		"\n"
		"Examples:\n"
		"    geas consume admin/data.postgresql\n"
		"    geas consume central:ops/cos.loki logs\n",
	.min_args = 1,
	.max_args = 2,
	.missing = "no remote offer specified",
	.shared = WITH_MODEL | WITH_PREVIEW,
	.run = consume,
};

struct remove_options {
	struct removal_options removal;
};

static bool remove_saas(struct invocation *in, struct err *e)
{
	const struct removal_options *options = &((struct remove_options *)in->options)->removal;

	STRINGS_EACH (name, in->args)
		if (!application_name_valid(name))
			return err_set(e, ERR_USAGE, "invalid SAAS application name \"%s\"", name);
	if (options->no_wait && !options->force)
		return err_set(e, ERR_REFUSED, "--no-wait requires --force");

	json_t *items = entity_items(in->arena, TAG_APPLICATION, in->args, "application-tag");

	JSON_EACH (item, items) {
		json_put_bool(item, "force", options->force);
		if (options->no_wait)
			json_put_int(item, "max-wait", 0);
	}

	json_t *params = json_pack("{s:o, s:b}", "applications", items, "all-or-nothing", true);
	json_t *results = session_call_bulk(session_open_model(in, e),
					    "Application.DestroyConsumedApplications", params,
					    in->args.count, e);
	bool ok = results != NULL;

	JSON_EACH (result, results) {
		if (rpc_item_ok(result, e))
			continue;
		output_error(in, "removing SAAS application %s failed: %s",
			     in->args.items[result_index], e->msg);
		ok = err_set(e, e->code, "%s", "");
	}
	return ok;
}

static const struct flag remove_flags[] = {
	REMOVAL_FLAGS(struct remove_options),
	{ 0 },
};

const struct command cmd_remove_saas = {
	.name = "remove-saas",
	.usage = "<saas> [...]",
	.summary = "Remove consumed offers from this model, with their relations.",
	.help = "A relation to another controller goes once that controller has heard of it.\n"
		"--force does not wait for it.\n"
		"\n"
		"Example:\n"
		"    geas remove-saas postgresql\n",
	.min_args = 1,
	.max_args = ANY_NUMBER,
	.missing = "no SAAS application names specified",
	.shared = WITH_MODEL | WITH_PREVIEW,
	OPTIONS(struct remove_options, remove_flags),
	.run = remove_saas,
};
