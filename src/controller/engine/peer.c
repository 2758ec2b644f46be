/* Connections, and the requests that arrive on them. */

#include "api/watch/watchers.h"
#include "controller/engine/clocks.h"
#include "controller/engine/engine.h"

struct peer *engine_connect(struct engine *engine, const char *model_uuid, struct peer_link link)
{
	struct peer *peer = xalloc(sizeof *peer);

	peer->link = link;
	peer->caller.model_uuid = xstrdup(model_uuid);
	peer->caller.source = xstrdup(link.source);
	peer->caller.host = xstrdup(link.host);
	peer->caller.connection = peer;
	peer->references = 1;
	TAILQ_INIT(&peer->deferred);
	LIST_INSERT_HEAD(&engine->peers, peer, siblings);
	return peer;
}

void engine_disconnect(struct engine *engine, struct peer *peer)
{
	peer->gone = peer->disconnected = true;
	watchers_stop_all_of(engine->api.watchers, &peer->caller);
	if (!engine->in_turn)
		clocks_read(engine);
	presence_detach(engine->presence, peer->caller.machine_id, peer);
	if (peer->open_requests || peer->caller.machine_id)
		clocks_wake(engine);
	peer_release(peer);
}

void engine_drained(struct engine *engine, struct peer *peer)
{
	peer->unsent = 0;
	if (peer->held)
		clocks_wake(engine);
}

bool peer_logged_in(const struct peer *peer)
{
	return peer->caller.user_id || peer->caller.machine_id || peer->caller.sponsor_id;
}

bool peer_has_watchers(const struct peer *peer)
{
	return !LIST_EMPTY(&peer->caller.watchers);
}

bool peer_reads_any_size(const struct peer *peer)
{
	return !peer_is_agent(peer) || peer->takes_parts;
}

bool peer_is_agent(const struct peer *peer)
{
	return peer->caller.machine_id;
}

static struct request *enqueue(struct engine *engine, struct peer *peer, json_t *frame)
{
	struct request *request = xalloc(sizeof *request);

	request->peer = peer;
	request->frame = json_incref(frame);
	request->received = engine->host.steady_clock(engine->host.context);
	peer->references++;
	peer->open_requests++;
	TAILQ_INSERT_TAIL(&engine->inbox, request, queue);
	clocks_wake(engine);
	return request;
}

void engine_receive(struct engine *engine, struct peer *peer, json_t *frame)
{
	enqueue(engine, peer, frame);
}

void engine_http_call(struct engine *engine, const struct http_call *call)
{
	struct peer *peer = engine_connect(engine, call->model_uuid,
					   (struct peer_link){ .source = call->source });
	SCOPED(json_release) json_t *frame = json_pack("{s:s}", "type", "Http");

	json_put_text(frame, "request", call->method);
	json_object_set(frame, "params", call->params);
	if (call->auth_tag)
		json_put_text(frame, "auth-tag", call->auth_tag);
	json_put_text(frame, "password", call->password);
	json_object_set(frame, "macaroons", call->macaroons);
	peer->caller.via_http = true;

	struct request *request = enqueue(engine, peer, frame);
	request->done = call->done;
	request->context = call->context;
	peer_release(peer);
}
