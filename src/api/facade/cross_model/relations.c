/* The CrossModelRelations facade: what a consumer on another controller tells us. */

#include "api/facade/cross_model/consumer.h"
#include "api/rpc/facades.h"
#include "api/rpc/offer_macaroon.h"
#include "model/offer/exchange.h"
#include "model/offer/ingress.h"
#include "model/offer/registration.h"

#define INGRESS_SUBNETS_MAX 10000

/* clang-format off */
STATIC_DOCUMENT(endpoint_params,
	("name", TEXT, name),
	("role", TEXT, role),
	("interface", TEXT, interface),
	("limit", INT, limit));

STATIC_DOCUMENT(register_params,
	("offer-uuid", TEXT, offer_uuid, REQUIRED),
	("relation-token", TEXT, token, REQUIRED),
	("application-token", TEXT, application_token, REQUIRED),
	("source-model-tag", TEXT, model_tag, REQUIRED),
	("remote-endpoint", STRUCT(endpoint_params), consumer),
	("local-endpoint-name", TEXT, endpoint, REQUIRED),
	("consume-version", INT, consume_version),
	("macaroons", LIST, macaroons));

/* exchange_apply reads the rest. */
STATIC_DOCUMENT(change_params,
	("relation-token", TEXT, token, REQUIRED),
	("life", TEXT, life),
	("force-cleanup", BOOL, force),
	("macaroons", LIST, macaroons));

STATIC_DOCUMENT(ingress_params,
	("relation-token", TEXT, token, REQUIRED),
	("networks", STRINGS, networks),
	("macaroons", LIST, macaroons));
/* clang-format on */

static bool refuse_consuming(const struct consumer *consumer, struct err *e)
{
	return err_set(e, ERR_DISCHARGE_REQUIRED,
		       "permission denied: user \"%s\" may not consume the offer",
		       row_text(consumer->user, "name"));
}

static void describe_registration(struct call *c, const struct consumer *consumer)
{
	const struct register_params *p = c->params;
	json_t *result = json_child_object(c->result, "result");

	/* Despite its key, this is the token of the offer. */
	json_put_text(result, "relation-token", consumer->offer_uuid);
	json_object_set(
		result, "macaroon",
		offer_macaroon_new(c, (struct macaroon_scope){ consumer->offer_uuid, p->token },
				   consumer->user));
}

static bool register_anew(struct call *c, const struct consumer *consumer, struct err *e)
{
	const struct register_params *p = c->params;
	struct registration_request request = {
		.offer = consumer->offer,
		.user = consumer->user,
		.endpoint = p->endpoint,
		.consumer = { p->consumer.name, p->consumer.role, p->consumer.interface,
			      p->consumer.limit },
		.token = p->token,
		.application_token = p->application_token,
		.consume_version = p->consume_version,
	};

	if (!consumer->may_consume)
		return refuse_consuming(consumer, e);
	if (!tag_parse(c->arena, p->model_tag, TAG_MODEL, &request.model_uuid, e))
		return false;
	/* A call that fails or waits is undone, so this one must succeed with an error. */
	if (registration_supersede(c->tx, &request)) {
		err_set(e, ERR_TRY_AGAIN, "the relation that this one replaces is being removed");
		json_put(c->result, "error", error_to_json(e));
		return true;
	}
	if (!registration_add(c->tx, &request, e))
		return false;
	describe_registration(c, consumer);
	return true;
}

/* One that has ended registers too, since only its watchers can tell Juju so. */
static bool register_relation(struct call *c, struct err *e)
{
	const struct register_params *p = c->params;
	struct consumer consumer;

	if (!consumer_of_offer(c, p->offer_uuid, p->macaroons.items, &consumer, e))
		return false;

	const struct row *known = registration_with_token(c->tx, call_model_id(c), p->token);
	if (!known && !remote_relation_with_token(c->tx, call_model_id(c), p->token))
		return register_anew(c, &consumer, e);
	if (row_int(known, "offer_id") != row_id(consumer.offer) ||
	    row_int(known, "user_id") != row_id(consumer.user))
		return err_set(
			e, ERR_UNAUTHORIZED,
			"permission denied: the relation is another user's or another offer's;"
			" remove it, and add it again");
	describe_registration(c, &consumer);
	return true;
}

/*
 * Juju does not say which units left while it was away. But it starts its own watcher along with
 * ours, so its next change of units has all that there are.
 */
static bool apply_change(struct call *c, const struct row *half, struct err *e)
{
	struct watcher *watcher = consumer_find_watcher(c, &relation_changes_watcher, half);
	bool whole = watcher && !json_get_bool(watcher->state, HAS_PUBLISHED) &&
		     json_is_integer(json_object_get(c->sent, "unit-count"));

	if (!exchange_apply(c->tx, half, c->sent, whole, e))
		return false;
	if (whole)
		json_put_bool(watcher->state, HAS_PUBLISHED, true);
	return true;
}

/* Whether it is suspended is ours to say. A consumer's force never reaches our units. */
static bool publish_change(struct call *c, struct err *e)
{
	const struct change_params *p = c->params;
	bool ends = !str_empty(p->life) && !str_eq(p->life, "alive");
	struct consumer consumer;

	if (!consumer_of_relation(c, p->token, p->macaroons.items, &consumer, e))
		return false;
	if (!consumer.half)
		return true;

	int64_t id = row_id(consumer.half);
	if (ends && p->force)
		remote_relation_release(c->tx, consumer.half);
	else if (ends)
		remote_relation_condemn(c->tx, consumer.half);

	const struct row *half = remote_relation_get(c->tx, id);
	if (!consumer.may_consume && is_alive(half) && !row_int(half, "suspended"))
		return refuse_consuming(&consumer, e);
	return apply_change(c, half, e);
}

static bool publish_ingress(struct call *c, struct err *e)
{
	const struct ingress_params *p = c->params;
	struct consumer consumer;

	if (!consumer_of_relation(c, p->token, p->macaroons.items, &consumer, e))
		return false;
	if (p->networks.count > INGRESS_SUBNETS_MAX)
		return err_set(e, ERR_LIMIT, "a relation has at most %d ingress subnets",
			       INGRESS_SUBNETS_MAX);
	/* Without access it is suspended, which opens nothing. */
	if (!consumer.half || half_set_ingress(c->tx, consumer.half, p->networks, e))
		return true;
	if (e->code == ERR_REFUSED)
		e->code = ERR_FORBIDDEN;
	return false;
}

const struct method cross_relation_methods[] = {
	{ "CrossModelRelations", "RegisterRemoteRelations", ACCESS_CONSUMER, register_relation,
	  PARAMS_OF(register_params), .items = "relations" },
	{ "CrossModelRelations", "PublishRelationChanges", ACCESS_CONSUMER, publish_change,
	  PARAMS_OF(change_params), .items = "changes" },
	{ "CrossModelRelations", "PublishIngressNetworkChanges", ACCESS_CONSUMER, publish_ingress,
	  PARAMS_OF(ingress_params), .items = "changes" },
	{ 0 },
};
