#include "api/facade/offer/consume.h"

#include "api/rpc/facades.h"
#include "api/rpc/offer_macaroon.h"
#include "base/encrypt.h"
#include "model/core/model.h"
#include "model/offer/dialling.h"
#include "model/offer/offer.h"
#include "model/offer/saas.h"
#include "spec/offer_url.h"

/* clang-format off */
STATIC_DOCUMENT(consume_params,
	("source-model-tag", TEXT, model),
	("offer-uuid", TEXT, offer_uuid),
	("offer-url", TEXT, url),
	("offer-name", TEXT, offer_name),
	("endpoints", LIST, endpoints),
	("macaroon", OBJECT, macaroon),
	("external-controller", OBJECT, controller),
	("application-alias", TEXT, alias));

STATIC_DOCUMENT(controller_info,
	("controller-tag", TEXT, tag, REQUIRED),
	("controller-alias", TEXT, alias),
	("addrs", STRINGS, addresses),
	("ca-cert", TEXT, ca_cert));
/* clang-format on */

/* Only the client's name for the controller is taken from the URL that it sent. */
static bool consume_own(struct call *c, const struct consume_params *p, struct offer_url url,
			struct saas_request *request, struct err *e)
{
	const struct row *offer = offer_with_uuid(c->tx, p->offer_uuid);
	struct macaroon_scope scope = { p->offer_uuid };

	if (!offer)
		return err_set(e, ERR_NOT_FOUND, "application offer \"%s\" not found",
			       offer_url_path(c->arena, url));
	request->url = offer_url(c->tx, offer);
	if (url.controller)
		request->url = arena_printf(c->arena, "%s:%s", url.controller, request->url);
	request->user = offer_macaroon_user(c, scope, p->macaroon) ?: c->user;
	return saas_add(c->tx, c->model, request, e);
}

/* The same macaroon keeps its stored form, so that consuming again changes nothing. */
static const char *encrypt_macaroon(struct call *c, const struct saas_request *request,
				    const json_t *macaroon, struct err *e)
{
	const struct encryption_key *key = c->host->secret_key;
	const char *place = request->offer_uuid, *text = json_canonical(c->arena, macaroon);
	const char *stored =
		row_text(saas_lookup(c->tx, call_model_id(c), request->name), "macaroon");

	if (stored && str_eq(decrypt_text(c->arena, key, place, stored, e), text))
		return stored;
	return encrypt_text(c->arena, key, c->tx->random, place, text, e);
}

static void read_endpoints(struct arena *a, const json_t *sent, struct saas_request *request)
{
	struct remote_endpoint *endpoints = NULL;

	JSON_EACH (endpoint, sent)
		ARENA_PUSH(a, endpoints, request->endpoint_count,
			   (struct remote_endpoint){ json_get_or(endpoint, "name", ""),
						     json_get_or(endpoint, "role", ""),
						     json_get_or(endpoint, "interface", "") });
	request->endpoints = endpoints;
}

static bool consume_external(struct call *c, const struct consume_params *p,
			     struct other_controller controller, struct saas_request request,
			     struct err *e)
{
	if (!tag_parse(c->arena, p->model, TAG_MODEL, &request.model_uuid, e) ||
	    !other_addresses_check(c->arena, controller.addresses, e))
		return false;
	if (json_object_size(p->macaroon) == 0)
		return err_set(e, ERR_REFUSED, "an offer on another controller needs a macaroon");
	controller.macaroon = encrypt_macaroon(c, &request, p->macaroon, e);
	request.controller = &controller;
	read_endpoints(c->arena, p->endpoints.items, &request);
	return controller.macaroon && saas_add(c->tx, c->model, &request, e);
}

bool call_consume(struct call *c, const json_t *item, struct err *e)
{
	struct arena *a = c->arena;
	const char *own = row_text(controller_get(c->tx), "uuid"), *uuid = own;
	struct consume_params p = { 0 };
	struct controller_info info = { 0 };
	struct offer_url url;

	if (!fields_decode(a, item, consume_params_fields, &p, e) ||
	    !offer_url_parse(a, p.url, &url, e))
		return false;
	if (!uuid_valid(p.offer_uuid))
		return err_set(e, ERR_NOT_VALID, "offer UUID \"%s\" not valid",
			       str_or(p.offer_uuid, ""));
	if (p.controller && !(fields_decode(a, p.controller, controller_info_fields, &info, e) &&
			      tag_parse(a, info.tag, TAG_CONTROLLER, &uuid, e)))
		return false;

	struct saas_request request = {
		.name = str_or(p.alias, str_or(p.offer_name, url.offer)),
		.url = p.url,
		.offer_uuid = p.offer_uuid,
		.user = c->user,
	};
	struct other_controller other = { uuid, str_or(info.alias, url.controller), info.ca_cert,
					  info.addresses };

	return str_eq(uuid, own) ? consume_own(c, &p, url, &request, e)
				 : consume_external(c, &p, other, request, e);
}

static bool consume(struct call *c, struct err *e)
{
	return call_consume(c, c->sent, e);
}

const struct method consume_methods[] = {
	{ "Application", "Consume", ACCESS_WRITE, consume, PARAMS_OF(consume_params),
	  .items = "args" },
	{ 0 },
};
