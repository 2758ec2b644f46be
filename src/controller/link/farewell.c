/* Tells another controller of a relation that was removed without its word, when that can be done.
 */

#include "controller/link/link.h"
#include "controller/link/retry.h"
#include "model/offer/dialling.h"

static bool take_answer(const struct reply *reply, struct err *e UNUSED)
{
	farewell_delete(reply->tx, reply->link->id);
	return true;
}

static bool take_refusal(const struct reply *reply, const struct err *why)
{
	bool is_final = why->code == ERR_UNAUTHORIZED || why->code == ERR_NOT_FOUND;

	if (is_final)
		farewell_delete(reply->tx, reply->link->id);
	return is_final;
}

static const struct remote_method say_farewell = {
	.facade = RELATIONS_FACADE,
	.name = "PublishRelationChanges",
	.list = "changes",
	.credential = CREDENTIAL_OFFER,
	.take = take_answer,
	.refused = take_refusal,
};

int64_t farewell_advance(struct links *all, struct txn *tx, int64_t id)
{
	const struct row *farewell = farewell_get(tx, id);
	int64_t left = row_int(farewell, "until") - tx->uptime, delay;

	if (left <= 0) {
		farewell_delete(tx, id);
		link_end(all, LINK_FAREWELL, id);
		return 0;
	}

	struct link *link = link_open(all, tx, LINK_FAREWELL, id, farewell);
	const struct retry_state *retry = &link->connection->retry;
	if (retry->failing && retry->error.code == ERR_MODEL_NOT_FOUND)
		farewell_delete(tx, id);
	if (!link_is_ready(link, tx, &delay))
		return sooner(delay, left);
	if (!link_has_call(link, &say_farewell, 0))
		link_ask(link, tx, &say_farewell, row_json(tx->arena, farewell, "change"), 0);
	return sooner(link_settle(link), left);
}
