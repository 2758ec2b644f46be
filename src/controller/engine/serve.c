#include "controller/engine/serve.h"

#include "api/agent/agent.h"
#include "api/rpc/access.h"
#include "api/rpc/dispatch.h"
#include "api/watch/watchers.h"
#include "controller/engine/ask.h"
#include "controller/engine/outbox.h"
#include "controller/engine/publish.h"

#define OPEN_REQUESTS_MAX 1000 /* on one connection, beyond which none is parked */
#define LONG_CALLS_AT_ONCE 4
#define UNSENT_MAX (8 * MIB)

static bool authenticate_route(struct call *call, const json_t *frame, struct err *e)
{
	struct claim claim = { json_get_text(frame, "auth-tag"), json_get_text(frame, "password"),
			       json_object_get(frame, "macaroons") };
	bool ok = access_authenticate(call, claim, e);

	if (!ok && (e->code == ERR_NO_CREDENTIALS || e->code == ERR_REFUSED))
		e->code = ERR_UNAUTHORIZED;
	if (!ok && e->code == ERR_WAIT && call->machine)
		e->code = ERR_TRY_AGAIN;
	return txn_ok(call->tx, e) && ok;
}

static bool run(struct call *call, const struct request *request, struct err *e)
{
	struct api_request decoded;

	if (request->done && json_object_get(request->frame, "auth-tag") &&
	    !authenticate_route(call, request->frame, e))
		return false;
	if (!api_decode(call->arena, request->frame, &decoded, e))
		return false;
	if (api_dispatch(call, &decoded, e))
		return true;
	if (e->code == ERR_WAIT && request->peer->open_requests > OPEN_REQUESTS_MAX)
		err_set(e, ERR_LIMIT, "at most %d calls may wait on one connection",
			OPEN_REQUESTS_MAX);
	return false;
}

static void park(struct engine *engine, struct request *request, const struct call *call,
		 const char *reason)
{
	request->was_parked = true;
	request->model_id = call_model_id(call);
	request->serial = presence_serial(engine->presence, request->model_id);
	request->other_model_id = call->tx->other_model_id;
	request->other_serial = presence_serial(engine->presence, request->other_model_id);
	request->deadline =
		call->timeout < 0 || call->question ? 0 : request->received + call->timeout;
	if (call->retry_at)
		request->deadline = call->retry_at;
	if (call->watcher_id && !request->deadline &&
	    !idmap_get(&engine->watching, call->watcher_id))
		idmap_put(&engine->watching, call->watcher_id, request);
	else
		TAILQ_INSERT_TAIL(&engine->parked, request, queue);

	if (call->question)
		ask_start(engine, request, call);
	else
		outbox_notice(engine, request, reason);
}

/* Only the first few take turns, since each holds its half-built reply. The rest queue. */
static void yield(struct engine *engine, struct request *request, bool resumed)
{
	struct request *behind = resumed ? TAILQ_FIRST(&engine->yielded) : NULL;

	for (size_t ahead = 1; behind && ahead < LONG_CALLS_AT_ONCE; ahead++)
		behind = TAILQ_NEXT(behind, queue);
	if (behind)
		TAILQ_INSERT_BEFORE(behind, request, queue);
	else
		TAILQ_INSERT_TAIL(&engine->yielded, request, queue);
}

static void answer(struct engine *engine, struct request *request, json_t *response)
{
	json_t *frame = json_object();

	json_put_int(frame, "request-id",
		     json_integer_value(fields_lookup(request->frame, "request-id")));
	json_put(frame, "response", json_incref(response));
	outbox_reply(engine, request->peer, frame, request);
}

/*
 * These are all that a settled fleet sends, so they are spared the store. A machine that has gone
 * has lost its connection, which leaves nothing to check.
 */
static bool serve_keepalive(struct engine *engine, struct request *request)
{
	const struct caller *caller = &request->peer->caller;

	if (!caller->machine_id || caller->via_http ||
	    !str_eq(json_get_text(request->frame, "request"), "Keepalive") ||
	    !str_eq(json_get_text(request->frame, "type"), "Agent") ||
	    json_get_int(request->frame, "version") != 1 ||
	    json_object_size(json_object_get(request->frame, "params")) > 0)
		return false;

	SCOPED(json_release) json_t *response = json_object();
	agent_renew(engine->presence, caller->machine_id, engine->steady, response);
	answer(engine, request, response);
	return true;
}

/* An earlier attempt may be parked, or held up in a frozen member, and must never run later. */
static void close_earlier_connections(struct engine *engine, const struct peer *current)
{
	const struct caller *caller = &current->caller;

	for (struct peer *peer = LIST_FIRST(&engine->peers); peer; peer = LIST_NEXT(peer, siblings))
		if (peer != current && peer->caller.user_id == caller->user_id &&
		    str_eq(peer->caller.session, caller->session))
			outbox_close(engine, peer);
}

/* Calls that are small to send may be large to answer, so they are served as fast as it reads. */
static bool hold_back(struct engine *engine, struct request *request)
{
	struct peer *peer = request->peer;
	bool hold = peer->unsent > UNSENT_MAX || (peer->held && !request->held);

	peer->held -= request->held;
	peer->held += hold;
	request->held = hold;
	if (hold)
		TAILQ_INSERT_TAIL(&engine->parked, request, queue);
	return hold;
}

void serve_request(struct engine *engine, struct request *request)
{
	if (request->peer->gone) {
		request_free(request);
		return;
	}
	if (serve_keepalive(engine, request) || hold_back(engine, request))
		return;
	if (*request->peer->caller.session && !request->was_parked &&
	    json_object_get(request->frame, "resent-since"))
		close_earlier_connections(engine, request->peer);

	SCOPED(arena_free) struct arena a = { 0 };
	struct txn tx = engine_txn(engine, &a);
	struct err e = { 0 };
	bool resumed = request->progress.state != NULL;
	struct call call = {
		.tx = &tx,
		.arena = &a,
		.host = &engine->api,
		.caller = &request->peer->caller,
		.waited = engine->steady - request->received,
		.answers = request->answers,
		.steady = engine->steady,
		.hashes = request->hashes,
		.progress = &request->progress,
	};

	bool ok = run(&call, request, &e);
	request->bytes_read += tx.bytes_read;
	if (ok) {
		/* An agent's calls must not wait, and its replies are few. */
		if (request->peer->link.reports_drain && !request->peer->caller.machine_id)
			request->peer->unsent += request->bytes_read;
		answer(engine, request, call.result);
	} else if (e.code == ERR_WAIT && call.yielded) {
		yield(engine, request, resumed);
	} else if (e.code == ERR_WAIT && call.wanted_hash.key) {
		hashing_queue(engine, request, call.wanted_hash);
	} else if (e.code == ERR_WAIT) {
		park(engine, request, &call, e.msg);
	} else {
		outbox_reply(engine, request->peer, failure_frame(request, &e), request);
	}
}

static bool may_resume(const struct request *request)
{
	return request->held && request->peer->unsent <= UNSENT_MAX;
}

static bool is_worth_retrying(const struct engine *engine, const struct request *request)
{
	if (request->asking)
		return request->peer->gone;
	if (request->held)
		return request->peer->gone || may_resume(request);
	if (request->other_model_id &&
	    request->other_serial != presence_serial(engine->presence, request->other_model_id))
		return true;
	return request->peer->gone || (request->deadline && request->deadline <= engine->steady) ||
	       request->serial != presence_serial(engine->presence, request->model_id);
}

void serve_unpark(struct engine *engine, struct request_list *ready)
{
	struct request *next = TAILQ_FIRST(&engine->parked);

	for (struct request *request = next; request; request = next) {
		next = TAILQ_NEXT(request, queue);
		if (!is_worth_retrying(engine, request))
			continue;
		TAILQ_REMOVE(&engine->parked, request, queue);
		TAILQ_INSERT_TAIL(ready, request, queue);
	}
	for (int64_t id; (id = watchers_take_woken(engine->api.watchers));) {
		struct request *request = idmap_take(&engine->watching, id);

		if (request)
			TAILQ_INSERT_TAIL(ready, request, queue);
	}
}

int64_t serve_next_deadline(const struct engine *engine)
{
	int64_t first = 0;

	for (const struct request *request = TAILQ_FIRST(&engine->parked); request;
	     request = TAILQ_NEXT(request, queue))
		if (may_resume(request))
			return engine->steady;
		else if (request->deadline && !request->held &&
			 (!first || request->deadline < first))
			first = request->deadline;
	return first;
}
