/* The CrossModelRelations facade: what a consumer on another controller follows. */

#include "api/facade/cross_model/consumer.h"
#include "api/rpc/facades.h"
#include "base/clock.h"
#include "model/app/application.h"
#include "model/offer/exchange.h"
#include "model/offer/ingress.h"
#include "model/offer/remote_relation.h"
#include "model/offer/saas.h"

/* clang-format off */
STATIC_DOCUMENT(offer_params,
	("offer-uuid", TEXT, offer_uuid, REQUIRED),
	("macaroons", LIST, macaroons));

STATIC_DOCUMENT(relation_params,
	("relation-token", TEXT, token, REQUIRED),
	("macaroons", LIST, macaroons));
/* clang-format on */

/* An offer's status */

/* A failure would make Juju dial again and again, and miss the suspension of its relations. */
static struct saas_status shown_status(const struct call *c, const struct consumer *consumer)
{
	const struct row *offer = consumer->offer;

	if (!offer)
		return (struct saas_status){ SAAS_TERMINATED, "offer has been removed",
					     c->tx->now };
	if (!consumer->may_consume)
		return (struct saas_status){ "error", SAAS_DENIED, c->tx->now };
	return (struct saas_status){ row_text(offer, "status"), row_text(offer, "message"),
				     row_int(offer, "since") };
}

static bool take_offer_status(struct call *c, struct watcher *watcher)
{
	struct consumer consumer = consumer_of_watcher(c, watcher);
	struct saas_status shown = shown_status(c, &consumer);
	json_t *change = json_push(json_child_array(c->result, "changes"), json_object());
	json_t *status = json_child_object(change, "status");

	if (consumer.offer)
		json_put_text(watcher->state, "name", row_text(consumer.offer, "name"));
	json_put_text(change, "offer-name", json_get_text(watcher->state, "name"));
	json_put_text(status, "status", shown.status);
	json_put_text(status, "info", shown.message);

	bool differs = watcher_note_value(watcher, json_keep(c->arena, json_copy(status)));
	json_put_text(status, "since", time_format(c->arena, shown.since));
	return differs;
}

static const struct trigger of_offer[] = {
	{ "offer", "id", "status message" },
	{ "offer_access", "offer_id" },
	{ "model_access", "model_id", .fan_out = "SELECT id FROM offer WHERE model_id = ?" },
	{ "user", "id", "disabled access", .fan_out = "SELECT id FROM offer WHERE ?" },
	{ 0 },
};

static const struct watcher_kind offer_watcher = { "OfferStatusWatcher", take_offer_status,
						   of_offer };

static bool watch_offer(struct call *c, struct err *e)
{
	const struct offer_params *p = c->params;
	struct consumer consumer;

	return consumer_of_offer(c, p->offer_uuid, p->macaroons.items, &consumer, e) &&
	       consumer_watch(c, &consumer, &offer_watcher, row_id(consumer.offer), e);
}

/* A relation's units */

static bool take_changes(struct call *c, struct watcher *watcher)
{
	struct consumer consumer = consumer_of_watcher(c, watcher);
	json_t *told = json_child_object(watcher->state, "told");
	const struct row *application =
		application_get(c->tx, row_int(consumer.half ?: consumer.offer, "application_id"));
	json_t *news = consumer.half && consumer.may_consume
			       ? exchange_describe(c->tx, consumer.half, told)
			       : exchange_describe_none(c->tx, application, told);
	json_t *change = json_child_object(c->result, "changes");

	json_object_update(change, news);
	json_put_text(change, "relation-token", consumer.token);
	json_put_text(change, "application-token", consumer.offer_uuid);
	return news != NULL;
}

/* A loss of access halts the relation, and the loss of the offer ends it. */
static const struct trigger of_units[] = {
	{ "relation", "id", "life halted" },
	{ "relation_end", "relation_id", "version" },
	{ "relation_unit", "relation_id", "version state" },
	{ 0 },
};

const struct watcher_kind relation_changes_watcher = { "RemoteRelationWatcher", take_changes,
						       of_units };

/* A relation's life and suspension */

/*
 * A suspension has dropped the consumer's units, and it sends them again only if it has acted on
 * the suspension. So it hears of one that is already over, and hears of the end of one only when it
 * has stopped its watcher of our units.
 */
static bool counts_as_suspended(const struct call *c, struct watcher *watcher,
				const struct row *half)
{
	const json_t *told = json_object_get(watcher->state, "value");
	bool flipped = told && json_get_int(watcher->state, "since") != row_int(half, "since");

	json_put_int(watcher->state, "since", row_int(half, "since"));
	if (row_int(half, "suspended") || !is_alive(half))
		return row_int(half, "suspended");
	if (json_get_bool(told, "suspended"))
		return consumer_find_watcher(c, &relation_changes_watcher, half) != NULL;
	return flipped;
}

static bool take_status(struct call *c, struct watcher *watcher)
{
	struct consumer consumer = consumer_of_watcher(c, watcher);
	const struct row *half = consumer.half;
	json_t *change = json_push(json_child_array(c->result, "changes"), json_object());

	json_put_text(change, "key", consumer.token);
	json_put_text(change, "life", half ? row_text(half, "life") : "dead");
	json_put_bool(change, "suspended", counts_as_suspended(c, watcher, half));
	json_put_text(change, "suspended-reason", row_text(half, "message"));
	return watcher_note_value(watcher, change);
}

static const struct trigger of_status[] = {
	{ "relation", "id", "life" },
	{ "remote_relation", "id", "suspended message since" },
	{ 0 },
};

static const struct watcher_kind status_watcher = { "RelationStatusWatcher", take_status,
						    of_status };

static bool stop_changes(struct call *c, struct err *e)
{
	const struct watcher *watcher = watcher_find(c, e);
	const struct row *half = watcher ? consumer_of_watcher(c, watcher).half : NULL;
	struct watcher *status = consumer_find_watcher(c, &status_watcher, half);

	if (status)
		watcher_wake(c->host->watchers, status);
	return watcher_stop_method(c, e);
}

/* Juju stops it when its own half has gone, and may never say that its last units have left. */
static bool stop_status(struct call *c, struct err *e)
{
	const struct watcher *watcher = watcher_find(c, e);
	const struct row *half = watcher ? consumer_of_watcher(c, watcher).half : NULL;

	if (half && !is_alive(half))
		remote_relation_release(c->tx, half);
	return watcher_stop_method(c, e);
}

/* Where our units' connections come from */

static bool take_egress(struct call *c, struct watcher *watcher)
{
	struct consumer consumer = consumer_of_watcher(c, watcher);
	struct strings subnets = { 0 };

	if (consumer.half && consumer.may_consume && !row_int(consumer.half, "suspended"))
		subnets = half_egress(c->tx, consumer.half);
	return watcher_note_value(watcher,
				  json_put(c->result, "changes", json_from_strings(subnets)));
}

static const struct trigger of_egress[] = {
	{ "remote_relation", "id", "suspended" },
	{ "relation_unit", "relation_id" },
	{ "machine", "id", "address",
	  .fan_out = "SELECT relation_id AS id FROM relation_unit WHERE machine_id = ?" },
	{ "model", "id", "config", .fan_out = "SELECT id FROM remote_relation WHERE model_id = ?" },
	{ 0 },
};

static const struct watcher_kind egress_watcher = { "StringsWatcher", take_egress, of_egress };

static bool watch_relation(struct call *c, const struct watcher_kind *kind, struct err *e)
{
	const struct relation_params *p = c->params;
	struct consumer consumer;

	return consumer_of_relation(c, p->token, p->macaroons.items, &consumer, e) &&
	       consumer_watch(c, &consumer, kind, row_id(consumer.half), e);
}

static bool watch_changes(struct call *c, struct err *e)
{
	return watch_relation(c, &relation_changes_watcher, e);
}

static bool watch_status(struct call *c, struct err *e)
{
	return watch_relation(c, &status_watcher, e);
}

static bool watch_egress(struct call *c, struct err *e)
{
	return watch_relation(c, &egress_watcher, e);
}

#define RELATIONS PARAMS_OF(relation_params), .items = "args"

const struct method cross_watcher_methods[] = {
	{ "CrossModelRelations", "WatchOfferStatus", ACCESS_CONSUMER, watch_offer,
	  PARAMS_OF(offer_params), .items = "args" },
	{ "CrossModelRelations", "WatchRelationChanges", ACCESS_CONSUMER, watch_changes,
	  RELATIONS },
	{ "CrossModelRelations", "WatchRelationsSuspendedStatus", ACCESS_CONSUMER, watch_status,
	  RELATIONS },
	{ "CrossModelRelations", "WatchEgressAddressesForRelations", ACCESS_CONSUMER, watch_egress,
	  RELATIONS },
	{ "OfferStatusWatcher", "Next", ACCESS_CONSUMER, watcher_next_method, .patient = true },
	{ "OfferStatusWatcher", "Stop", ACCESS_CONSUMER, watcher_stop_method },
	{ "RemoteRelationWatcher", "Next", ACCESS_CONSUMER, watcher_next_method, .patient = true },
	{ "RemoteRelationWatcher", "Stop", ACCESS_CONSUMER, stop_changes },
	{ "RelationStatusWatcher", "Next", ACCESS_CONSUMER, watcher_next_method, .patient = true },
	{ "RelationStatusWatcher", "Stop", ACCESS_CONSUMER, stop_status },
	{ 0 },
};
