/* A saas follows its offer's status, and its controller's addresses. */

#include "model/offer/saas.h"

#include "controller/link/link.h"
#include "controller/link/retry.h"
#include "model/core/remedy.h"
#include "model/offer/dialling.h"
#include "net/address.h"
#include "spec/status.h"

/* A restart of the other controller does not show in status. */
#define ATTEMPTS_BEFORE_ERROR 7
#define MESSAGE_MAX 4096

static void terminate(struct txn *tx, const struct row *saas)
{
	saas_set_status(tx, saas, SAAS_TERMINATED, "offer has been removed");
}

static bool take_status(const struct reply *reply, struct err *e UNUSED)
{
	const json_t *changes = json_object_get(reply->result, "changes");
	const json_t *status =
		json_object_get(json_array_get(changes, json_array_size(changes) - 1), "status");
	enum status_word word = status_word_parse(json_get_text(status, "status"));
	char *message = arena_printf(reply->tx->arena, "%.*s", MESSAGE_MAX,
				     json_get_or(status, "info", ""));

	utf8_repair(message, strlen(message));
	/* Juju also says so, with no message, while any one of the application's units is ending.
	 */
	if (word == STATUS_TERMINATED && !str_ends_with(message, "has been removed"))
		word = STATUS_UNKNOWN;
	if (status)
		saas_set_status(reply->tx, reply->entity, status_word_text(word ?: STATUS_UNKNOWN),
				message);
	return true;
}

static bool take_status_refusal(const struct reply *reply, const struct err *why)
{
	bool gone = reply->is_first && why->code == ERR_NOT_FOUND;

	if (gone)
		terminate(reply->tx, reply->entity);
	else if (why->code == ERR_UNAUTHORIZED)
		saas_set_status(reply->tx, reply->entity, status_word_text(STATUS_ERROR), why->msg);
	return gone;
}

static const struct remote_method watch_status = {
	.facade = RELATIONS_FACADE,
	.name = "WatchOfferStatus",
	.list = "args",
	.credential = CREDENTIAL_OFFER,
	.watcher = "OfferStatusWatcher",
	.take = take_status,
	.refused = take_status_refusal,
};

/* The address that answers is kept, since the other controller may not know itself by it. */
static bool take_addresses(const struct reply *reply, struct err *e)
{
	struct arena *a = reply->tx->arena;
	const struct connection *connection = reply->link->connection;
	struct strings merged = { 0 };
	struct strings told = json_to_strings(a, json_object_get(reply->result, "addresses"));
	bool is_news = false;

	strings_add(a, &merged, connection->address);
	STRINGS_EACH (address, told)
		if (merged.count < OTHER_ADDRESSES_MAX)
			strings_add_once(a, &merged, address);
	STRINGS_EACH (address, merged)
		is_news |= !strings_contain(connection->endpoint.addresses, address);
	if (!is_news && merged.count == connection->endpoint.addresses.count)
		return true;
	return saas_set_addresses(reply->tx, reply->entity, merged, e);
}

static const struct remote_method get_addresses = {
	.facade = "CrossController",
	.name = "ControllerInfo",
	.take = take_addresses,
};

static bool take_address_change(const struct reply *reply, struct err *e UNUSED)
{
	link_ask(reply->link, reply->tx, &get_addresses, NULL, 0);
	return true;
}

static const struct remote_method watch_addresses = {
	.facade = "CrossController",
	.name = "WatchControllerInfo",
	.watcher = "NotifyWatcher",
	.take = take_address_change,
};

/* Nothing waits for this link: while it fails, the known addresses serve. */
static int64_t follow_addresses(struct links *all, struct txn *tx, const struct row *saas)
{
	struct link *link = link_open(all, tx, LINK_CONTROLLER, row_id(saas), saas);
	int64_t delay;

	if (!link_is_ready(link, tx, &delay))
		return delay;
	if (!link_has_call(link, &watch_addresses, 0))
		link_ask(link, tx, &watch_addresses, NULL, 0);
	return link_settle(link);
}

/* The model has migrated. The link pauses, in case two controllers each name the other. */
static void follow_redirection(struct link *link, struct txn *tx, const struct row *saas)
{
	const json_t *info = link->connection->redirection;
	struct other_controller other = {
		.uuid = str_after(json_get_or(info, "controller-tag", ""), "controller-"),
		.alias = json_get_text(info, "controller-alias"),
		.ca_cert = json_get_text(info, "ca-cert"),
	};
	struct err e = link->connection->retry.error;

	link->redirected_on = link->connection->number;
	JSON_EACH (server, json_object_get(info, "servers"))
		JSON_EACH (place, server)
			if (other.addresses.count < OTHER_ADDRESSES_MAX)
				strings_add(tx->arena, &other.addresses,
					    address_join(tx->arena, json_get_or(place, "value", ""),
							 (int)json_get_int(place, "port")));
	if (saas_move(tx, saas, &other, &e))
		link_warn(link, tx,
			  arena_printf(tx->arena,
				       "the offer of %s has moved to the controller at %s",
				       row_text(saas, "name"), other.addresses.items[0]));
	else
		err_wrap(&e, "cannot follow the offer's model to its new controller");
	link_fail(link, tx, &e);
}

static struct wait wait_of(struct txn *tx, const struct link *link, const struct row *saas)
{
	const struct connection *connection = link->connection;
	const char *url = row_text(saas, "url"), *name = row_text(saas, "name");
	struct wait wait;

	if (link->retry.failing && (connection->redirection || !connection->retry.failing))
		wait = retry_wait(&link->retry, arena_printf(tx->arena, "cannot follow %s", url));
	else if (connection->retry.failing)
		wait = retry_wait(
			&connection->retry,
			arena_printf(tx->arena, "cannot reach the controller of %s", url));
	else if (!link_is_watching(link, &watch_status))
		return (struct wait){ arena_printf(tx->arena, "is connecting to %s", url) };
	else
		return (struct wait){ 0 };

	if (is_alive(saas))
		wait.remedy = remedy_command(tx->arena, REMEDY_CONSUME_AGAIN,
					     arena_printf(tx->arena, "%s %s", url, name));
	return wait;
}

static int64_t follow_offer(struct link *link, struct txn *tx, const struct row *saas)
{
	const struct connection *connection = link->connection;
	const struct retry_state *retry = &connection->retry;
	int64_t delay;

	if (connection->redirection && link->redirected_on != connection->number)
		follow_redirection(link, tx, saas);
	if (retry->failing && retry->error.code == ERR_MODEL_NOT_FOUND)
		terminate(tx, saas);
	else if (retry->failing && retry->attempts >= ATTEMPTS_BEFORE_ERROR)
		saas_set_status(tx, saas, status_word_text(STATUS_ERROR),
				arena_printf(tx->arena, "cannot connect to external controller: %s",
					     retry->error.msg));

	if (!link_is_ready(link, tx, &delay))
		return delay;
	if (!link_has_call(link, &watch_status, 0))
		link_ask(link, tx, &watch_status,
			 json_keep(tx->arena,
				   json_pack("{s:s}", "offer-uuid", row_text(saas, "offer_uuid"))),
			 0);
	return link_settle(link);
}

int64_t saas_link_advance(struct links *all, struct txn *tx, int64_t id)
{
	const struct row *saas = saas_get(tx, id);
	struct entity entity = { KIND_SAAS, id };

	if (!saas_is_external(saas) || row_is(saas, "status", SAAS_TERMINATED)) {
		link_end(all, LINK_OFFER, id);
		link_end(all, LINK_CONTROLLER, id);
		wait_clear(tx, entity);
		return 0;
	}

	struct link *link = link_open(all, tx, LINK_OFFER, id, saas);
	int64_t delay = follow_offer(link, tx, saas);
	if (link->connection->state == CONNECTION_UP)
		delay = sooner(delay, follow_addresses(all, tx, saas));
	else
		link_end(all, LINK_CONTROLLER, id);

	struct wait wait = wait_of(tx, link, saas);
	wait_set(tx, link->model_id, entity, row_text(saas, "name"), &wait);
	return delay;
}
