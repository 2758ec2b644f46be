#include "controller/link/connection.h"

#include "controller/link/retry.h"

/* A link has up to four watchers, and Geas lets 1,000 calls wait on a connection. */
#define LINKS_PER_CONNECTION 200
#define LOGIN_PATIENCE (30 * SECOND)
/* So that a cluster's lost member does not hide the others for long. */
#define PATIENCE_PER_ADDRESS (5 * SECOND)

static void order(struct links *all, struct dial_order order)
{
	ARENA_PUSH(&all->orders_arena, all->orders, all->order_count, order);
}

static struct api_endpoint endpoint_copy(struct arena *a, const struct api_endpoint *endpoint)
{
	struct api_endpoint copy = {
		.ca_cert = arena_strdup(a, endpoint->ca_cert),
		.model_uuid = arena_strdup(a, endpoint->model_uuid),
		.patience = endpoint->addresses.count > 1 ? PATIENCE_PER_ADDRESS : 0,
	};

	STRINGS_EACH (address, endpoint->addresses)
		strings_add(a, &copy.addresses, arena_strdup(a, address));
	return copy;
}

/* All must agree, or one user's saas could have another's macaroon sent to a false controller. */
static bool endpoint_equal(const struct api_endpoint *a, const struct api_endpoint *b)
{
	if (!str_eq(a->model_uuid, b->model_uuid) || a->addresses.count != b->addresses.count)
		return false;
	for (size_t i = 0; i < a->addresses.count; i++)
		if (!str_eq(a->addresses.items[i], b->addresses.items[i]))
			return false;
	return str_eq(a->ca_cert, b->ca_cert);
}

void remote_call_disown(struct remote_call *call)
{
	if (call->link)
		LIST_REMOVE(call, siblings);
	call->link = NULL;
}

void remote_call_free(struct remote_call *call)
{
	remote_call_disown(call);
	if (call->request_id)
		idmap_take(&call->connection->all->calls, call->request_id);
	json_decref(call->item);
	json_decref(call->challenge);
	free(call->watcher_id);
	free(call);
}

void conversation_forget(struct conversation *said)
{
	json_decref(said->told);
	free(said->told_egress);
	*said = (struct conversation){ 0 };
}

static void drop_calls(const struct connection *connection)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const struct idmap *calls = &connection->all->calls;
	int64_t *ids = NULL;
	size_t count = 0;

	for (size_t i = 0; i < calls->capacity; i++) {
		const struct remote_call *call = calls->slots[i].value;

		if (calls->slots[i].key && call->connection == connection)
			ARENA_PUSH(&a, ids, count, call->request_id);
	}
	for (size_t i = 0; i < count; i++)
		remote_call_free(idmap_get(calls, ids[i]));
}

static void hang_up(struct connection *connection)
{
	if (connection->state == CONNECTION_DOWN)
		return;
	order(connection->all, (struct dial_order){ DIAL_CLOSE, connection->number });
	idmap_take(&connection->all->dialled, connection->number);
	drop_calls(connection);
	connection->state = CONNECTION_DOWN;
}

static void wake_links(const struct connection *connection)
{
	for (struct link *link = LIST_FIRST(&connection->links); link;
	     link = LIST_NEXT(link, siblings))
		link_wake(link);
}

void connection_lost(struct connection *connection, const struct txn *tx, const struct err *why)
{
	hang_up(connection);
	retry_note_failure(&connection->retry, connection->all, tx, why);
	for (struct link *link = LIST_FIRST(&connection->links); link;
	     link = LIST_NEXT(link, siblings))
		conversation_forget(&link->said);
	wake_links(connection);
}

static struct connection *connection_for(struct links *all, const struct api_endpoint *endpoint)
{
	struct connection *connection = LIST_FIRST(&all->connections);

	for (; connection; connection = LIST_NEXT(connection, siblings))
		if (connection->link_count < LINKS_PER_CONNECTION &&
		    endpoint_equal(&connection->endpoint, endpoint))
			return connection;

	connection = xalloc(sizeof *connection);
	connection->all = all;
	connection->endpoint = endpoint_copy(&connection->arena, endpoint);
	LIST_INSERT_HEAD(&all->connections, connection, siblings);
	return connection;
}

void connection_leave(struct link *link)
{
	struct connection *connection = link->connection;

	if (!connection)
		return;
	while (!LIST_EMPTY(&link->calls))
		remote_call_disown(LIST_FIRST(&link->calls));
	conversation_forget(&link->said);
	LIST_REMOVE(link, siblings);
	link->connection = NULL;
	if (--connection->link_count)
		return;

	hang_up(connection);
	LIST_REMOVE(connection, siblings);
	json_decref(connection->redirection);
	free(connection->address);
	arena_free(&connection->arena);
	free(connection);
}

void connection_join(struct link *link, const struct api_endpoint *endpoint)
{
	link->connection = connection_for(link->all, endpoint);
	link->connection->link_count++;
	LIST_INSERT_HEAD(&link->connection->links, link, siblings);
}

bool connection_leads_to(const struct connection *connection, const struct api_endpoint *endpoint)
{
	return connection && endpoint_equal(&connection->endpoint, endpoint);
}

static void dial(struct connection *connection)
{
	struct links *all = connection->all;

	json_decref(connection->redirection);
	connection->redirection = NULL;
	connection->state = CONNECTION_DIALLING;
	connection->number = ++all->last_number;
	idmap_put(&all->dialled, connection->number, connection);
	order(all, (struct dial_order){ DIAL_OPEN, connection->number,
					endpoint_copy(&all->orders_arena, &connection->endpoint) });
}

int64_t connection_advance(struct connection *connection, const struct txn *tx)
{
	int64_t login_left = connection->login_deadline - links_now(connection->all);

	if (connection->state == CONNECTION_LOGGING_IN) {
		struct err e;

		if (login_left > 0)
			return login_left;
		err_set(&e, ERR_TIMEOUT, "%s did not answer the login", connection->address);
		connection_lost(connection, tx, &e);
	}

	int64_t delay = retry_delay(&connection->retry, connection->all);
	if (connection->state == CONNECTION_DOWN && !delay)
		dial(connection);
	return delay;
}

int64_t connection_send(struct connection *connection, const struct rpc_request *request,
			struct err *e)
{
	struct links *all = connection->all;
	int64_t id = ++all->last_number;
	const char *text = rpc_encode(&all->orders_arena, id, request, e);

	if (!text)
		return 0;
	order(all, (struct dial_order){ DIAL_SEND, connection->number, .text = text });
	return id;
}

int64_t connection_ask_discharge(struct connection *connection, const char *form)
{
	struct links *all = connection->all;
	int64_t id = ++all->last_number;

	order(all, (struct dial_order){ DIAL_DISCHARGE, connection->number,
					.text = arena_strdup(&all->orders_arena, form),
					.request_id = id });
	return id;
}

void connection_opened(struct connection *connection, const char *address)
{
	SCOPED(json_release) json_t *params = json_pack("{s:s}", "auth-tag", "user-jujuanonymous");
	struct rpc_request login = { "Admin", 3, "Login", .params = params };
	struct err never;

	free(connection->address);
	connection->address = xstrdup(address);
	connection->state = CONNECTION_LOGGING_IN;
	connection->login_id = connection_send(connection, &login, &never);
	connection->login_deadline = links_now(connection->all) + LOGIN_PATIENCE;
	wake_links(connection);
}

/* The two differ only in a field that neither reads. */
static int relations_version(const json_t *login)
{
	JSON_EACH (facade, json_object_get(login, "facades"))
		if (str_eq(json_get_text(facade, "name"), RELATIONS_FACADE))
			JSON_EACH (version, json_object_get(facade, "versions"))
				if (json_integer_value(version) == 3)
					return 3;
	return 2;
}

void connection_take_login(struct connection *connection, const struct txn *tx, json_t *frame)
{
	struct err e;
	const json_t *response = rpc_response(frame, &e);

	if (response) {
		connection->state = CONNECTION_UP;
		connection->relations_version = relations_version(response);
		retry_note_success(&connection->retry, connection->all);
		wake_links(connection);
		return;
	}
	if (str_eq(json_get_text(frame, "error-code"), "redirection required"))
		connection->redirection = json_incref(json_object_get(frame, "error-info"));
	/* No name was given. Juju says this of a model that it does not have. */
	if (e.code == ERR_UNAUTHORIZED)
		err_wrap(&e, "%s refused the login, and may no longer have the model",
			 connection->address);
	else
		err_wrap(&e, "logging in at %s", connection->address);
	connection_lost(connection, tx, &e);
}
