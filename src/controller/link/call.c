#include "controller/link/call.h"

#include "controller/link/retry.h"
#include "net/url.h"
#include "spec/macaroon.h"

#define BAKERY_VERSION 3
#define WATCHER_ID_MAX 100

static struct remote_call *call_new(struct link *link, const struct remote_method *method)
{
	struct remote_call *call = xalloc(sizeof *call);

	*call = (struct remote_call){ .connection = link->connection, link, method };
	LIST_INSERT_HEAD(&link->calls, call, siblings);
	return call;
}

static void await(struct remote_call *call, int64_t request_id)
{
	struct idmap *calls = &call->connection->all->calls;

	if (call->request_id)
		idmap_take(calls, call->request_id);
	call->request_id = request_id;
	idmap_put(calls, request_id, call);
}

static int64_t ask_watcher(const struct remote_call *call, const char *id, const char *method)
{
	struct rpc_request request = { call->method->watcher, 1, method, id };
	struct err never;

	return connection_send(call->connection, &request, &never);
}

static bool send_call(struct remote_call *call, struct err *e)
{
	const struct remote_method *method = call->method;
	SCOPED(json_release) json_t *params = json_object();
	bool versioned = str_eq(method->facade, RELATIONS_FACADE);

	if (method->credential) {
		json_t *slice = call->link->credentials[method->credential].slice;

		if (!slice)
			return err_set(e, ERR_NOT_VALID, "the offer's macaroon cannot be read");
		json_object_set(call->item, "macaroons", slice);
		json_put_int(call->item, "bakery-version", BAKERY_VERSION);
	}
	if (call->item)
		json_array_append(json_child_array(params, method->list), call->item);

	struct rpc_request request = { method->facade,
				       versioned ? call->connection->relations_version : 1,
				       method->name, .params = params };
	int64_t id = connection_send(call->connection, &request, e);
	if (id)
		await(call, id);
	return id != 0;
}

void link_ask(struct link *link, struct txn *tx, const struct remote_method *method, json_t *item,
	      int64_t subject)
{
	struct remote_call *call = call_new(link, method);
	struct err e;

	call->item = json_incref(item);
	call->subject = subject;
	if (send_call(call, &e))
		return;
	remote_call_free(call);
	link_fail(link, tx, &e);
}

static const struct remote_call *find_call(const struct link *link,
					   const struct remote_method *method, int64_t subject)
{
	const struct remote_call *call = LIST_FIRST(&link->calls);

	while (call && (call->method != method || call->subject != subject))
		call = LIST_NEXT(call, siblings);
	return call;
}

bool link_has_call(const struct link *link, const struct remote_method *method, int64_t subject)
{
	return find_call(link, method, subject) != NULL;
}

bool link_is_watching(const struct link *link, const struct remote_method *method)
{
	const struct remote_call *call = find_call(link, method, 0);

	return call && call->watcher_id;
}

bool link_awaits_answer(const struct link *link)
{
	const struct remote_call *call = LIST_FIRST(&link->calls);

	while (call && (call->watcher_id || call->subject))
		call = LIST_NEXT(call, siblings);
	return call != NULL;
}

/* One that has yet to start is stopped when it has. */
void link_stop_watching(struct link *link, const struct remote_method *method)
{
	for (struct remote_call *call = LIST_FIRST(&link->calls), *next; call; call = next) {
		next = LIST_NEXT(call, siblings);
		if (!call->method->watcher || (method && call->method != method))
			continue;
		remote_call_disown(call);
		if (call->watcher_id) {
			ask_watcher(call, call->watcher_id, "Stop");
			remote_call_free(call);
		}
	}
}

void link_fail(struct link *link, const struct txn *tx, const struct err *why)
{
	link_stop_watching(link, NULL);
	conversation_forget(&link->said);
	/* Calls that were sent together fail together. */
	if (!retry_delay(&link->retry, link->all))
		retry_note_failure(&link->retry, link->all, tx, why);
}

/* Renewing a macaroon */

static bool ask_discharge(struct remote_call *call, struct arena *a, const json_t *info,
			  struct err *e)
{
	struct macaroon_challenge challenge;
	struct url url;

	if (call->discharged || !call->method->credential || call->watcher_id ||
	    !macaroon_read_challenge(a, info, &challenge))
		return err_set(e, ERR_UNAUTHORIZED, "permission denied");
	if (!url_parse(a, challenge.location, &url, e) || !str_eq(url.target, DISCHARGE_LOCATION))
		return err_set(e, ERR_NOT_SUPPORTED,
			       "the offer's macaroon must be renewed at %s, and only a controller's"
			       " own renewal is supported",
			       challenge.location);
	call->challenge = json_incref(challenge.macaroon);
	await(call, connection_ask_discharge(call->connection, challenge.form));
	return true;
}

static bool repeat_with_discharge(struct remote_call *call, struct arena *a, json_t *frame,
				  struct err *e)
{
	struct credential *credential = &call->link->credentials[call->method->credential];
	json_t *challenge = json_keep(a, call->challenge);
	const json_t *response = rpc_response(frame, e);

	call->challenge = NULL;
	call->discharged = true;
	if (!response)
		return err_wrap(e, "renewing the offer's macaroon");

	json_t *slice = macaroon_bind(a, challenge, json_object_get(response, "Macaroon"));
	if (!slice)
		return err_set(e, ERR_NOT_VALID, "the offer's renewed macaroon is not valid");
	json_decref(credential->slice);
	credential->slice = json_incref(slice);
	return send_call(call, e);
}

/* Replies */

/* The object that has the call's result or its `error`. NULL if the whole request failed. */
static const json_t *result_of(const struct remote_call *call, json_t *frame, struct err *e)
{
	const json_t *response = rpc_response(frame, e);
	const json_t *first = json_array_get(json_object_get(response, "results"), 0);

	if (!response || call->watcher_id)
		return response;
	if (!json_is_object(first))
		return err_null(e, ERR_NOT_VALID, "the reply has no result");
	return first;
}

static const char *started_watcher(const json_t *result)
{
	const char *id =
		json_get_text(result, "watcher-id") ?: json_get_text(result, "NotifyWatcherId");

	return str_empty(id) || strlen(id) > WATCHER_ID_MAX ? NULL : id;
}

static bool keep_watching(struct remote_call *call, const json_t *result, struct err *e)
{
	if (!call->watcher_id)
		call->watcher_id = xstrdup(started_watcher(result));
	if (!call->watcher_id)
		return err_set(e, ERR_NOT_VALID, "the reply names no watcher");
	await(call, ask_watcher(call, call->watcher_id, "Next"));
	return true;
}

static bool take_result(const struct remote_method *method, const struct reply *reply,
			struct err *e)
{
	struct savepoint savepoint = txn_savepoint(reply->tx);

	if (!method->take || method->take(reply, e))
		return txn_keep(reply->tx, savepoint, e);
	txn_undo(reply->tx, savepoint);
	return false;
}

static void end_call(struct remote_call *call)
{
	if (call->watcher_id)
		ask_watcher(call, call->watcher_id, "Stop");
	remote_call_free(call);
}

static void take_refusal(struct remote_call *call, struct reply *reply, struct err *why)
{
	const struct remote_method *method = call->method;

	end_call(call);
	reply->result = NULL;
	if (!method->refused || !method->refused(reply, why))
		link_fail(reply->link, reply->tx, why);
}

static void take_answer(struct remote_call *call, struct reply *reply, json_t *frame)
{
	const struct remote_method *method = call->method;
	struct err e;

	reply->result = result_of(call, frame, &e);

	const json_t *error = json_object_get(reply->result, "error");
	if (err_code_parse(json_get_text(error, "code")) == ERR_DISCHARGE_REQUIRED) {
		if (!ask_discharge(call, reply->tx->arena, json_object_get(error, "info"), &e))
			take_refusal(call, reply, &e);
		return;
	}
	if (!reply->result || !rpc_item_ok(reply->result, &e) ||
	    (method->watcher && !keep_watching(call, reply->result, &e))) {
		take_refusal(call, reply, &e);
		return;
	}
	if (!method->watcher)
		remote_call_free(call);
	if (!take_result(method, reply, &e)) {
		err_wrap(&e, "cannot accept the answer to %s", method->name);
		link_fail(reply->link, reply->tx, &e);
	}
}

void call_take_reply(struct remote_call *call, struct txn *tx, const struct row *entity,
		     json_t *frame)
{
	struct reply reply = { call->link, tx, entity, NULL, !call->watcher_id, call->subject };
	struct err e;

	if (call->link)
		link_wake(call->link);
	if (!call->link || !entity) {
		if (call->method->watcher && !call->watcher_id)
			call->watcher_id = xstrdup(started_watcher(result_of(call, frame, &e)));
		end_call(call);
	} else if (!call->challenge) {
		take_answer(call, &reply, frame);
	} else if (!repeat_with_discharge(call, tx->arena, frame, &e)) {
		take_refusal(call, &reply, &e);
	}
}
