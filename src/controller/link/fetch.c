#include "controller/link/fetch.h"

#include "model/core/model.h"

/* Long enough for the other controller to restart, or to fail over. */
#define FETCH_PATIENCE (30 * SECOND)

static void answer(struct link *link, struct fetch *fetch, json_t *content,
		   const struct err *failure)
{
	const struct links_host *host = &link->all->host;

	host->fetched(host->context, fetch->ticket, content, failure);
	LIST_REMOVE(fetch, siblings);
	json_decref(fetch->question);
	free(fetch);
}

/* It may have been given up. */
static void answer_reply(const struct reply *reply, const struct err *failure)
{
	struct fetch *fetch = LIST_FIRST(&reply->link->fetches);

	while (fetch && fetch->id != reply->subject)
		fetch = LIST_NEXT(fetch, siblings);
	if (fetch)
		answer(reply->link, fetch, (json_t *)reply->result, failure);
}

static bool take_content(const struct reply *reply, struct err *e UNUSED)
{
	answer_reply(reply, NULL);
	return true;
}

static bool take_refusal(const struct reply *reply, const struct err *why)
{
	answer_reply(reply, why);
	return true;
}

static const struct remote_method get_content = {
	.facade = "CrossModelSecrets",
	.name = "GetSecretContentInfo",
	.list = "relations",
	.credential = CREDENTIAL_RELATION,
	.take = take_content,
	.refused = take_refusal,
};

static void relation_gone(struct err *e)
{
	err_set(e, ERR_UNAUTHORIZED, "permission denied");
}

void links_fetch(struct links *all, const json_t *question, void *ticket)
{
	struct link *link =
		idmap_get(&all->by_id[LINK_RELATION], json_get_int(question, "relation"));
	struct err e;

	if (!link) {
		relation_gone(&e);
		all->host.fetched(all->host.context, ticket, NULL, &e);
		return;
	}

	struct fetch *fetch = xalloc(sizeof *fetch);
	*fetch = (struct fetch){ ++all->last_number, links_now(all) + FETCH_PATIENCE,
				 json_deep_copy(json_object_get(question, "secret")), ticket };
	LIST_INSERT_HEAD(&link->fetches, fetch, siblings);
	link_wake(link);
}

static void give_up(struct link *link, struct fetch *fetch)
{
	const struct retry_state *retry = &link->connection->retry;
	struct err e;

	err_set(&e, ERR_TIMEOUT, "the secret's controller did not answer%s%s",
		retry->failing ? ": " : "", retry->failing ? retry->error.msg : "");
	answer(link, fetch, NULL, &e);
}

static void ask(struct link *link, struct txn *tx, const struct row *half, struct fetch *fetch)
{
	json_put_text(fetch->question, "source-controller-uuid",
		      row_text(controller_get(tx), "uuid"));
	json_put_text(fetch->question, "application-token", row_text(half, "application_token"));
	link_ask(link, tx, &get_content, fetch->question, fetch->id);
}

int64_t fetches_advance(struct link *link, struct txn *tx, const struct row *half)
{
	bool can_ask = link->connection->state == CONNECTION_UP && row_text(half, "offer_token");
	int64_t delay = 0;

	for (struct fetch *fetch = LIST_FIRST(&link->fetches), *next; fetch; fetch = next) {
		int64_t left = fetch->deadline - links_now(link->all);

		next = LIST_NEXT(fetch, siblings);
		if (left <= 0) {
			give_up(link, fetch);
			continue;
		}
		if (can_ask && !link_has_call(link, &get_content, fetch->id))
			ask(link, tx, half, fetch);
		delay = sooner(delay, left);
	}
	return delay;
}

void fetches_abandon(struct link *link)
{
	struct err e;

	relation_gone(&e);
	while (!LIST_EMPTY(&link->fetches))
		answer(link, LIST_FIRST(&link->fetches), NULL, &e);
}
