#include "cli/cmd/offer/source.h"

#include "cli/client/target.h"

#define BAKERY_VERSION 3

struct session *source_open(struct invocation *in, struct offer_url *url, struct err *e)
{
	const char *model;
	struct target target;

	if (!url->controller)
		str_cut(in->arena, str_or(in->model, ""), ':', &url->controller, &model);
	if (!target_controller(in, url->controller, &target, e))
		return NULL;
	target.only_reads = true;
	url->controller = target.controller;
	return session_open(in, &target, e);
}

json_t *source_consume_item(struct invocation *in, struct offer_url *url, const char *alias,
			    struct err *e)
{
	struct arena *a = in->arena;
	struct session *s = source_open(in, url, e);
	if (!s)
		return NULL;

	url->owner = str_or(url->owner, s->target.user);

	json_t *params = json_pack("{s:{s:[s], s:i}}", "offer-urls", "offer-urls",
				   offer_url_path(a, *url), "bakery-version", BAKERY_VERSION);
	json_t *details = session_call_one(s, "ApplicationOffers.GetConsumeDetails", params, e);
	struct offer_url whole = { url->controller, url->owner, url->model, url->offer };

	session_close(s);
	if (!details)
		return NULL;

	json_t *item = json_keep(a, json_object());

	json_object_update(item, json_object_get(details, "offer"));
	json_object_del(item, "users");
	json_put_text(item, "offer-url", offer_url_format(a, whole));
	json_put_nonempty(item, "application-alias", alias);
	json_object_set(item, "macaroon", json_object_get(details, "macaroon"));
	json_object_set(item, "external-controller",
			json_object_get(details, "external-controller"));
	return item;
}

bool source_parse(struct invocation *in, const char *text, struct offer_url *url, struct err *e)
{
	struct target target;

	if (strpbrk(text, "./"))
		return offer_url_parse(in->arena, text, url, e);
	return target_model(in, NULL, &target, e) &&
	       offer_url_parse(
		       in->arena,
		       arena_printf(in->arena, "%s:%s.%s", target.controller, target.model, text),
		       url, e);
}
