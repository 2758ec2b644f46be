/* Making and removing offers, giving access to them, and suspending their relations. */
#include "model/offer/offer.h"

#include "api/facade/offer/find.h"
#include "api/rpc/access.h"
#include "api/rpc/facades.h"
#include "model/app/application.h"
#include "model/offer/access.h"
#include "model/offer/remote_relation.h"

/* clang-format off */
STATIC_DOCUMENT(offer_params,
	("model-tag", TEXT, model),
	("offer-name", TEXT, name),
	("application-name", TEXT, application, REQUIRED),
	("application-description", TEXT, description),
	("endpoints", OBJECT, endpoints),
	("owner-tag", TEXT, owner));
/* clang-format on */

static const struct row *find_user(struct call *c, const char *tag, struct err *e)
{
	const char *name;

	if (!tag_parse(c->arena, tag, TAG_USER, &name, e))
		return NULL;
	return user_lookup(c->tx, name)
		       ?: err_null(e, ERR_NOT_FOUND, "user \"%s\" not found", name);
}

static bool add_offer(struct call *c, struct err *e)
{
	const struct offer_params *p = c->params;
	const struct row *model = access_find_model(c, p->model, MODEL_ACCESS_ADMIN, e);
	if (!model)
		return false;

	struct offer_request request = {
		.name = str_or(p->name, NULL),
		.endpoints = json_sorted_keys(c->arena, p->endpoints),
		.description = str_or(p->description, NULL),
		.owner = str_empty(p->owner) ? c->user : find_user(c, p->owner, e),
	};

	if (!request.owner)
		return false;
	JSON_EACH_KEY (alias, name, p->endpoints)
		if (!str_eq(alias, json_string_value(name)))
			return err_set(e, ERR_NOT_SUPPORTED,
				       "offering an endpoint under another name, \"%s\", is not"
				       " supported",
				       alias);

	const struct row *application = entity_if_alive(
		application_find(c->tx, row_id(model), p->application, e), KIND_APPLICATION, e);

	if (!application)
		return err_wrap(e, "getting offered application %s", p->application);
	return offer_put(c->tx, application, &request, e);
}

STATIC_DOCUMENT(destroy_params, ("tag", TEXT, url, REQUIRED), ("force", BOOL, force));

static bool destroy_offer(struct call *c, struct err *e)
{
	const struct destroy_params *p = c->params;
	struct removal_request request = { .force = p->force, .grace = FORCE_GRACE };
	struct offer_url url;
	const struct row *model = offer_url_parse(c->arena, p->url, &url, e)
					  ? call_model_at(c, c->user, url, e)
					  : NULL;

	if (!model)
		return false;
	if (user_model_access(c->tx, c->user, row_id(model)) < MODEL_ACCESS_ADMIN)
		return permission_denied(e);

	const struct row *offer = offer_lookup(c->tx, row_id(model), url.offer);

	if (offer)
		return offer_remove(c->tx, offer, &request, e);
	json_push(json_child_array(c->result, "warnings"),
		  json_sprintf("there is no offer \"%s\"", offer_url_path(c->arena, url)));
	return true;
}

/* clang-format off */
STATIC_DOCUMENT(access_params,
	("user-tag", TEXT, user),
	("action", TEXT, action),
	("access", TEXT, level),
	("offer-url", TEXT, url));
/* clang-format on */

static const struct row *find_administered(struct call *c, const char *text, struct err *e)
{
	struct offer_url url;
	const struct row *model =
		offer_url_parse(c->arena, text, &url, e) ? call_model_at(c, c->user, url, e) : NULL;
	if (!model)
		return NULL;

	const struct row *offer = offer_lookup(c->tx, row_id(model), url.offer);

	if (offer && offer_access_of(c->tx, c->user, offer) == OFFER_ACCESS_ADMIN)
		return offer;
	if (user_model_access(c->tx, c->user, row_id(model)) == MODEL_ACCESS_ADMIN)
		return err_null(e, ERR_NOT_FOUND, "offer \"%s\" not found", url.offer);
	permission_denied(e);
	return NULL;
}

static bool modify_access(struct call *c, struct err *e)
{
	const struct access_params *p = c->params;
	const struct row *offer = find_administered(c, p->url, e);
	struct access_change change = { NULL, str_or(p->level, ""), str_eq(p->action, "revoke") };

	if (!offer)
		return false;
	if (!change.revoke && !str_eq(p->action, "grant"))
		return err_set(e, ERR_REFUSED, "unknown action \"%s\"", str_or(p->action, ""));
	if (!str_eq(tag_name(c->arena, p->user), EVERYONE) &&
	    !(change.user = find_user(c, p->user, e)))
		return err_wrap(e, "could not %s offer access", p->action);
	return offer_change_access(c->tx, change, offer, e);
}

/* clang-format off */
STATIC_DOCUMENT(suspend_params,
	("relation-id", INT, number),
	("suspended", BOOL, suspended),
	("message", TEXT, message));
/* clang-format on */

static bool set_suspended(struct call *c, struct err *e)
{
	const struct suspend_params *p = c->params;

	if (p->suspended)
		return relation_suspend(c->tx, call_model_id(c), p->number, p->message, e);
	return relation_resume(c->tx, call_model_id(c), p->number, e);
}

const struct method offer_methods[] = {
	{ "ApplicationOffers", "Offer", ACCESS_USER, add_offer, PARAMS_OF(offer_params),
	  .items = "Offers" },
	{ "ApplicationOffers", "DestroyOffers", ACCESS_USER, destroy_offer,
	  PARAMS_OF(destroy_params), .items = "offer-urls" },
	{ "ApplicationOffers", "ModifyOfferAccess", ACCESS_USER, modify_access,
	  PARAMS_OF(access_params), .items = "changes" },
	{ "Application", "SetRelationsSuspended", ACCESS_WRITE, set_suspended,
	  PARAMS_OF(suspend_params), .items = "args" },
	{ 0 },
};
