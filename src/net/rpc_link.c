#include "net/rpc_link.h"

#include <sys/queue.h>

#include "base/clock.h"
#include "net/websocket.h"
#include "net/ws_dialer.h"

#define SILENCE_LIMIT MINUTE
/* Short enough to reach another member before a leader's lease runs out there. */
#define CLUSTER_SILENCE_LIMIT (30 * SECOND)

struct call {
	TAILQ_ENTRY(call) entry;
	int64_t id;
	rpc_reply_handler *done;
	void *context;
	char *refusal; /* why it was never sent */
};

struct rpc_link {
	uv_timer_t refusals; /* also keeps the link's memory until no callback can be using it */
	struct rpc_link_events events;
	struct ws_dialer *dialer;
	struct websocket *socket;
	const struct stream *stream; /* the socket's, while there is one */
	char *address;
	int64_t last_id, silence_limit;
	TAILQ_HEAD(, call) calls;
};

/* Unlinks and frees the call. */
static void answer(struct rpc_link *link, struct call *call, json_t *response,
		   const struct err *failure)
{
	TAILQ_REMOVE(&link->calls, call, entry);
	if (call->done && link->socket)
		call->done(call->context, response, failure);
	free(call->refusal);
	free(call);
}

static void on_closed(void *context, const struct err *why)
{
	struct rpc_link *link = context;
	struct err e;
	link->socket = NULL;
	err_set(&e, ERR_UNREACHABLE, "lost the controller at %s: %s", link->address, why->msg);
	link->events.closed(link->events.context, &e);
}

static void on_message(void *context, struct bytes text)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct rpc_link *link = context;
	struct err e;
	json_t *frame = rpc_decode(&a, text.data, text.length, &e);
	if (!frame) {
		websocket_abort(link->socket);
		on_closed(link, &e);
		return;
	}

	int64_t id = json_get_int(frame, "request-id");
	if (id == 0 && link->events.unasked)
		link->events.unasked(link->events.context, frame);
	struct call *call = id ? TAILQ_FIRST(&link->calls) : NULL;
	while (call && call->id != id)
		call = TAILQ_NEXT(call, entry);
	if (call) {
		json_t *response = rpc_response(frame, &e);
		answer(link, call, response, response ? NULL : &e);
	}
}

static const struct websocket_events socket_events = { .message = on_message, .closed = on_closed };

static void on_dialed(void *context, struct stream *stream, const char *address,
		      const struct err *failure)
{
	struct rpc_link *link = context;
	link->dialer = NULL;
	if (!stream) {
		link->events.closed(link->events.context, failure);
		return;
	}
	link->address = xstrdup(address);
	link->stream = stream;
	link->socket = websocket_adopt(stream, WS_CLIENT, RPC_REPLY_LIMIT, &socket_events, link);
	stream_limit_silence(stream, link->silence_limit);
	link->events.opened(link->events.context);
}

struct rpc_link *rpc_link_open(uv_loop_t *loop, const struct api_endpoint *endpoint,
			       const struct rpc_link_events *events)
{
	struct rpc_link *link = xalloc(sizeof *link);
	link->events = *events;
	link->silence_limit = endpoint->addresses.count > 1 ? CLUSTER_SILENCE_LIMIT : SILENCE_LIMIT;
	TAILQ_INIT(&link->calls);
	uv_timer_init(loop, &link->refusals);
	link->refusals.data = link;
	link->dialer = ws_dialer_start(loop, endpoint, on_dialed, link);
	return link;
}

static void on_handle_closed(uv_handle_t *handle)
{
	struct rpc_link *link = handle->data;
	while (!TAILQ_EMPTY(&link->calls))
		answer(link, TAILQ_FIRST(&link->calls), NULL, NULL);
	free(link->address);
	free(link);
}

void rpc_link_free(struct rpc_link *link)
{
	if (!link)
		return;
	if (link->dialer)
		ws_dialer_cancel(link->dialer);
	if (link->socket)
		websocket_abort(link->socket);
	link->socket = NULL;
	uv_close((uv_handle_t *)&link->refusals, on_handle_closed);
}

const char *rpc_link_address(const struct rpc_link *link)
{
	return link->address;
}

bool rpc_link_is_stranded(const struct rpc_link *link)
{
	return link->socket && stream_is_stranded(link->stream);
}

static void answer_refusals(uv_timer_t *timer)
{
	struct rpc_link *link = timer->data;
	for (struct call *call = TAILQ_FIRST(&link->calls), *next; call; call = next) {
		next = TAILQ_NEXT(call, entry);
		if (call->refusal) {
			struct err e;
			err_set(&e, ERR_LIMIT, "%s", call->refusal);
			answer(link, call, NULL, &e);
		}
	}
}

void rpc_link_call(struct rpc_link *link, const struct rpc_request *request,
		   rpc_reply_handler *done, void *context)
{
	if (!link->socket)
		return;
	SCOPED(arena_free) struct arena a = { 0 };
	struct call *call = xalloc(sizeof *call);
	*call = (struct call){ .id = ++link->last_id, .done = done, .context = context };
	TAILQ_INSERT_TAIL(&link->calls, call, entry);

	struct err e;
	const char *text = rpc_encode(&a, call->id, request, &e);
	if (text) {
		websocket_send(link->socket, text);
	} else {
		call->refusal = xstrdup(e.msg);
		uv_timer_start(&link->refusals, answer_refusals, 0, 0);
	}
}
