#include "controller/daemon/session.h"

#include "base/clock.h"
#include "net/rpc.h"

#define NEWCOMER_FRAME_LIMIT (64 * KIB)
/* Beyond this many unanswered calls, the next waits in the socket. */
#define CALL_LIMIT 1024
/* Pushes cannot be held back like replies, so a peer this far behind is dropped. */
#define OUTPUT_LIMIT RPC_FRAME_LIMIT
/* A command answers no pings while it waits at a prompt. TCP finds vanished peers much sooner. */
#define SILENCE_LIMIT HOUR
/* A larger message is parsed on a thread. */
#define LARGE_MESSAGE (256 * KIB)
#define PARSER_THREADS 2

struct session {
	LIST_ENTRY(session) entry;
	struct sessions *all;
	struct websocket *socket; /* NULL once it has ended */
	struct peer *peer;
	size_t unanswered;
	bool logged_in;
	struct parsing *parsing; /* later messages wait for it, so that calls stay in order */

	/* A turn's frames leave in one write, which costs much the same as one frame's. */
	struct arena held_arena;
	struct strings held;
	size_t held_bytes;
	LIST_ENTRY(session) holding;
};

struct parsing {
	struct session *session; /* NULL once it has ended */
	struct work work;
	struct arena arena;
	struct buf text;
	json_t *frame;
	struct err error;
};

struct sessions {
	struct daemon *daemon;
	LIST_HEAD(, session) open, ended, holding;
	uv_prepare_t before_poll; /* these two send what is held, after a turn or its commit */
	uv_check_t after_poll;
	struct pool *parsers;
	uv_idle_t reaper; /* the engine cannot be told from inside its own callbacks */
};

static void reap(uv_idle_t *handle)
{
	struct sessions *all = handle->data;
	for (struct session *session; (session = LIST_FIRST(&all->ended));) {
		LIST_REMOVE(session, entry);
		engine_disconnect(all->daemon->engine, session->peer);
		free(session);
	}
	uv_idle_stop(handle);
}

static void send_held(struct session *session)
{
	if (!session->held.count)
		return;
	if (session->socket)
		websocket_send_all(session->socket, session->held);
	LIST_REMOVE(session, holding);
	arena_free(&session->held_arena);
	session->held = (struct strings){ 0 };
	session->held_bytes = 0;
}

static void send_all_held(struct sessions *all)
{
	while (!LIST_EMPTY(&all->holding))
		send_held(LIST_FIRST(&all->holding));
}

static void on_before_poll(uv_prepare_t *handle)
{
	send_all_held(handle->data);
}

static void on_after_poll(uv_check_t *handle)
{
	send_all_held(handle->data);
}

static void hold(struct session *session, struct buf *text)
{
	if (!session->held.count)
		LIST_INSERT_HEAD(&session->all->holding, session, holding);
	session->held_bytes += text->len;
	strings_add(&session->held_arena, &session->held, buf_finish(text, &session->held_arena));
	if (session->held_bytes >= CHANNEL_RECORD)
		send_held(session);
}

static void mark_ended(struct session *session)
{
	session->socket = NULL;
	send_held(session);
	if (session->parsing)
		session->parsing->session = NULL;
	LIST_REMOVE(session, entry);
	LIST_INSERT_HEAD(&session->all->ended, session, entry);
	uv_idle_start(&session->all->reaper, reap);
}

static void end(struct session *session, enum ws_status status, const char *reason)
{
	if (!session->socket)
		return;
	send_held(session);
	websocket_close(session->socket, status, reason);
	mark_ended(session);
}

/* A stranger gets one call at a time, so what follows a login is judged by the larger limits. */
static void apply_limits(struct session *session)
{
	if (!session->logged_in && peer_logged_in(session->peer)) {
		session->logged_in = true;
		websocket_set_limit(session->socket, RPC_FRAME_LIMIT);
		stream_limit_life(websocket_stream(session->socket), 0);
	}
	size_t most = session->logged_in ? CALL_LIMIT : 1;
	websocket_pause(session->socket, session->unanswered >= most || session->parsing);
}

static void write_oversized_reply(struct buf *text, json_t *request_id)
{
	SCOPED(arena_free) struct arena a = { 0 };
	json_t *frame = json_keep(&a, json_object());
	json_put(frame, "request-id", json_incref(request_id));
	json_put_text(frame, "error",
		      arena_printf(&a, "the reply is larger than the limit of %zu MiB",
				   RPC_FRAME_LIMIT / MIB));
	json_put_text(frame, "error-code", err_code_name(ERR_LIMIT));
	json_child_object(frame, "response");
	json_write(text, frame);
}

static void send_frame(void *context, const json_t *frame)
{
	SCOPED(buf_free) struct buf text = { 0 };
	struct session *session = context;
	if (!session->socket)
		return;
	if (stream_queued(websocket_stream(session->socket)) > OUTPUT_LIMIT) {
		log_write(LOG_WARNING, "geas.server", "dropped a client that reads too slowly");
		websocket_abort(session->socket);
		mark_ended(session);
		return;
	}

	json_t *request_id = json_object_get(frame, "request-id");
	json_write(&text, frame);
	if (text.len > RPC_FRAME_LIMIT) {
		if (!request_id) {
			end(session, WS_TOO_LARGE, "a push is larger than the limit for messages");
			return;
		}
		buf_free(&text);
		write_oversized_reply(&text, request_id);
	}
	hold(session, &text);
	if (request_id && session->unanswered > 0)
		session->unanswered--;
	apply_limits(session);
}

static void close_link(void *context)
{
	end(context, WS_NORMAL, "");
}

static void receive(struct session *session, json_t *frame, const struct err *failure)
{
	if (!frame) {
		end(session, WS_BAD_PAYLOAD, failure->msg);
		return;
	}
	session->unanswered++;
	apply_limits(session);
	engine_receive(session->all->daemon->engine, session->peer, frame);
}

static void run_parsing(struct work *work)
{
	struct parsing *parsing = CONTAINER_OF(work, struct parsing, work);
	parsing->frame =
		rpc_decode(&parsing->arena, parsing->text.data, parsing->text.len, &parsing->error);
	buf_free(&parsing->text);
}

static void on_parsed(struct work *work)
{
	struct parsing *parsing = CONTAINER_OF(work, struct parsing, work);
	if (parsing->session) {
		parsing->session->parsing = NULL;
		receive(parsing->session, parsing->frame, &parsing->error);
	}
	arena_free(&parsing->arena);
	free(parsing);
}

static void on_message(void *context, struct bytes text)
{
	struct session *session = context;
	if (text.length <= LARGE_MESSAGE) {
		SCOPED(arena_free) struct arena a = { 0 };
		struct err e;
		receive(session, rpc_decode(&a, text.data, text.length, &e), &e);
		return;
	}
	struct parsing *parsing = session->parsing = xalloc(sizeof *parsing);
	parsing->session = session;
	buf_append(&parsing->text, text.data, text.length);
	apply_limits(session);
	pool_submit(session->all->parsers, &parsing->work, run_parsing, on_parsed);
}

static void on_closed(void *context, const struct err *why UNUSED)
{
	mark_ended(context);
}

static const struct websocket_events events = { .message = on_message, .closed = on_closed };

void session_serve(struct exchange *exchange)
{
	struct daemon *daemon = exchange->context;
	SCOPED(free_pointer)
	char *model_uuid = exchange->captures.count ? xstrdup(exchange->captures.items[0]) : NULL;

	SCOPED(free_pointer) char *source = xstrdup(exchange->source);

	struct session *session = xalloc(sizeof *session);
	session->socket = exchange_upgrade(exchange, NEWCOMER_FRAME_LIMIT, &events, session);
	if (!session->socket) {
		free(session);
		return;
	}
	stream_limit_life(websocket_stream(session->socket), NEWCOMER_PATIENCE);
	stream_limit_silence(websocket_stream(session->socket), SILENCE_LIMIT);
	session->all = daemon->sessions;
	LIST_INSERT_HEAD(&session->all->open, session, entry);

	struct peer_link link = { session, send_frame, close_link, source };
	session->peer = engine_connect(daemon->engine, model_uuid, link);
}

struct sessions *sessions_new(struct daemon *daemon)
{
	struct sessions *all = arena_alloc(&daemon->arena, sizeof *all);
	all->daemon = daemon;
	all->parsers = pool_new(&daemon->loop, PARSER_THREADS);
	uv_idle_init(&daemon->loop, &all->reaper);
	uv_prepare_init(&daemon->loop, &all->before_poll);
	uv_check_init(&daemon->loop, &all->after_poll);
	all->reaper.data = all->before_poll.data = all->after_poll.data = all;
	uv_prepare_start(&all->before_poll, on_before_poll);
	uv_check_start(&all->after_poll, on_after_poll);
	return all;
}

void sessions_abandon(struct sessions *all, const char *reason)
{
	while (!LIST_EMPTY(&all->open))
		end(LIST_FIRST(&all->open), WS_GOING_AWAY, reason);
}

void sessions_close(struct sessions *all)
{
	sessions_abandon(all, "the controller is stopping");
	reap(&all->reaper);
	pool_free(all->parsers);
	uv_close((uv_handle_t *)&all->reaper, NULL);
	uv_close((uv_handle_t *)&all->before_poll, NULL);
	uv_close((uv_handle_t *)&all->after_poll, NULL);
}
