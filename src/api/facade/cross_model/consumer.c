#include "api/facade/cross_model/consumer.h"

#include "api/rpc/offer_macaroon.h"
#include "model/offer/access.h"
#include "model/offer/offer.h"
#include "model/offer/registration.h"

static void load_relation(struct call *c, struct consumer *consumer)
{
	const struct row *half =
		remote_relation_with_token(c->tx, call_model_id(c), consumer->token);

	consumer->registration = registration_with_token(c->tx, call_model_id(c), consumer->token);
	consumer->half = row_int(half, "offered") && row_int(half, "external") ? half : NULL;
}

static void load_offer(struct call *c, struct consumer *consumer)
{
	const struct row *offer = offer_with_uuid(c->tx, consumer->offer_uuid);

	consumer->offer = row_int(offer, "model_id") == call_model_id(c) ? offer : NULL;
	consumer->may_consume =
		offer_access_of(c->tx, consumer->user, consumer->offer) >= OFFER_ACCESS_CONSUME;
}

/* On this code, Juju shows the message as the saas's status. */
static bool refuse_macaroon(struct err *e)
{
	return err_set(e, ERR_DISCHARGE_REQUIRED,
		       "permission denied: the macaroon is not for this offer, or its user has been"
		       " removed; remove the saas, and consume the offer again");
}

static const struct row *user_of(struct call *c, const char *offer_uuid, const char *token,
				 const json_t *macaroons)
{
	return offer_macaroon_user(c, (struct macaroon_scope){ offer_uuid, token },
				   json_array_get(macaroons, 0));
}

bool consumer_of_offer(struct call *c, const char *offer_uuid, const json_t *macaroons,
		       struct consumer *consumer, struct err *e)
{
	*consumer =
		(struct consumer){ offer_uuid, .user = user_of(c, offer_uuid, NULL, macaroons) };
	load_offer(c, consumer);
	if (!consumer->offer)
		return err_set(e, ERR_NOT_FOUND, "offer \"%s\" not found", offer_uuid);
	if (!consumer->user)
		return refuse_macaroon(e);
	c->caller->sponsor_id = row_id(consumer->user);
	return true;
}

bool consumer_of_relation(struct call *c, const char *token, const json_t *macaroons,
			  struct consumer *consumer, struct err *e)
{
	*consumer = (struct consumer){ .token = token };
	load_relation(c, consumer);

	const struct row *record = consumer->half ?: consumer->registration;
	if (!record)
		return err_set(e, ERR_NOT_FOUND, "relation with token \"%s\" not found", token);

	consumer->offer_uuid = row_text(record, "offer_uuid");
	consumer->user = user_of(c, consumer->offer_uuid, token, macaroons)
				 ?: user_of(c, consumer->offer_uuid, NULL, macaroons);
	if (row_id(consumer->user) != row_int(record, "user_id"))
		return refuse_macaroon(e);
	load_offer(c, consumer);
	c->caller->sponsor_id = row_id(consumer->user);
	return true;
}

bool consumer_watch(struct call *c, const struct consumer *consumer,
		    const struct watcher_kind *kind, int64_t subject, struct err *e)
{
	struct watcher *watcher = watcher_start_on(c, kind, subject, e);

	if (!watcher)
		return false;
	json_put_text(watcher->state, "offer", consumer->offer_uuid);
	json_put_nonempty(watcher->state, "token", consumer->token);
	json_put_int(watcher->state, "user", row_id(consumer->user));
	kind->take(c, watcher);
	return true;
}

struct consumer consumer_of_watcher(struct call *c, const struct watcher *watcher)
{
	struct consumer consumer = {
		json_get_text(watcher->state, "offer"),
		json_get_text(watcher->state, "token"),
		user_get(c->tx, json_get_int(watcher->state, "user")),
	};

	load_relation(c, &consumer);
	/* Once a registration has been dropped, somebody else may use its token. */
	if (row_int(consumer.half, "user_id") != json_get_int(watcher->state, "user"))
		consumer.half = NULL;
	if (row_int(consumer.registration, "user_id") != json_get_int(watcher->state, "user"))
		consumer.registration = NULL;
	load_offer(c, &consumer);
	return consumer;
}

struct watcher *consumer_find_watcher(const struct call *c, const struct watcher_kind *kind,
				      const struct row *half)
{
	struct watcher *watcher = watchers_of(c, kind, row_id(half));

	while (watcher && watcher->caller != c->caller)
		watcher = LIST_NEXT(watcher, by_subject);
	return watcher;
}

bool watcher_note_value(struct watcher *watcher, json_t *value)
{
	bool differs = !json_equal(value, json_object_get(watcher->state, "value"));

	json_object_set(watcher->state, "value", value);
	return differs;
}
