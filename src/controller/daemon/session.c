#include "controller/daemon/session.h"

#include "base/clock.h"
#include "controller/daemon/sender.h"
#include "net/rpc.h"

#define NEWCOMER_FRAME_LIMIT (64 * KIB)
/* A stranger with watchers has a call parked on each, so those must be small. */
#define LINGERER_CALL_LIMIT 256
#define LINGERER_FRAME_LIMIT 512
/* Beyond this many unanswered calls, the next waits in the socket. */
#define CALL_LIMIT 1024
/* A peer is dropped once this much waits behind the message that it is reading. */
#define OUTPUT_LIMIT (64 * MIB)
/* In a user's message. Each costs memory, and time on the loop when it is freed. */
#define REQUEST_VALUES_MAX 300000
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
	bool lingers;            /* it is a stranger, but may stay */
	struct parsing *parsing; /* later messages wait for it, so that calls stay in order */

	struct sender sender;
	bool sending; /* it is in that list */
	LIST_ENTRY(session) next_to_send;
};

struct parsing {
	struct session *session; /* NULL once it has ended */
	struct work work;
	struct arena arena;
	struct buf text;
	size_t most_values;
	json_t *frame;
	struct err error;
};

struct sessions {
	struct daemon *daemon;
	LIST_HEAD(, session) open, ended, sending;
	uv_prepare_t before_poll; /* these two send, after a turn or its commit */
	uv_check_t after_poll;
	uv_idle_t awake;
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

static void set_sending(struct session *session, bool sending)
{
	if (sending && !session->sending)
		LIST_INSERT_HEAD(&session->all->sending, session, next_to_send);
	if (!sending && session->sending)
		LIST_REMOVE(session, next_to_send);
	session->sending = sending;
}

static void stay_awake(uv_idle_t *handle)
{
	uv_idle_stop(handle);
}

/* One whose socket is full goes on once that drains; one that needs the store, after the turn. */
static void send_some(struct sessions *all)
{
	bool more = false;

	for (struct session *session = LIST_FIRST(&all->sending), *next; session; session = next) {
		next = LIST_NEXT(session, next_to_send);

		bool sent = sender_step(&session->sender, session->socket, all->daemon->engine);
		set_sending(session, !sender_is_empty(&session->sender) &&
					     !stream_queued(websocket_stream(session->socket)));
		more |= sent && session->sending;
		if (sender_is_empty(&session->sender))
			engine_drained(all->daemon->engine, session->peer);
	}
	if (more)
		uv_idle_start(&all->awake, stay_awake);
}

static void on_before_poll(uv_prepare_t *handle)
{
	send_some(handle->data);
}

static void on_after_poll(uv_check_t *handle)
{
	send_some(handle->data);
}

static void on_drained(void *context)
{
	struct session *session = context;
	set_sending(session, !sender_is_empty(&session->sender));
}

static void mark_ended(struct session *session)
{
	session->socket = NULL;
	set_sending(session, false);
	sender_clear(&session->sender);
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
	while (sender_step(&session->sender, session->socket, NULL))
		continue;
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
	/* Juju follows our addresses with no macaroon. The number of such watchers is limited. */
	if (!session->logged_in && session->lingers != peer_has_watchers(session->peer)) {
		session->lingers = !session->lingers;
		websocket_set_limit(session->socket, LINGERER_FRAME_LIMIT);
		stream_limit_life(websocket_stream(session->socket),
				  session->lingers ? 0 : NEWCOMER_PATIENCE);
	}

	size_t most = session->lingers ? LINGERER_CALL_LIMIT : 1;
	if (session->logged_in)
		most = CALL_LIMIT;
	websocket_pause(session->socket, session->unanswered >= most || session->parsing);
}

static bool add_oversized_reply(struct sender *sender, json_t *request_id)
{
	SCOPED(arena_free) struct arena a = { 0 };
	json_t *frame = json_keep(&a, json_object());
	json_put(frame, "request-id", json_incref(request_id));
	json_put_text(frame, "error",
		      arena_printf(&a, "the reply is larger than the limit of %zu MiB",
				   RPC_FRAME_LIMIT / MIB));
	json_put_text(frame, "error-code", err_code_name(ERR_LIMIT));
	json_child_object(frame, "response");
	return sender_add(sender, frame, RPC_FRAME_LIMIT);
}

static void send_frame(void *context, const json_t *frame)
{
	struct session *session = context;
	if (!session->socket)
		return;
	if (stream_queued(websocket_stream(session->socket)) + sender_backlog(&session->sender) >
	    OUTPUT_LIMIT) {
		log_write(LOG_WARNING, "geas.server", "dropped a client that reads too slowly");
		websocket_abort(session->socket);
		mark_ended(session);
		return;
	}

	json_t *request_id = json_object_get(frame, "request-id");
	size_t limit = peer_reads_any_size(session->peer) ? SIZE_MAX : RPC_FRAME_LIMIT;
	if (!sender_add(&session->sender, frame, limit) &&
	    !(request_id && add_oversized_reply(&session->sender, request_id))) {
		end(session, WS_TOO_LARGE, "a push is larger than the limit for messages");
		return;
	}
	set_sending(session, true);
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
		end(session, failure->code == ERR_LIMIT ? WS_TOO_LARGE : WS_BAD_PAYLOAD,
		    failure->msg);
		return;
	}
	session->unanswered++;
	apply_limits(session);
	engine_receive(session->all->daemon->engine, session->peer, frame);
}

static void run_parsing(struct work *work)
{
	struct parsing *parsing = CONTAINER_OF(work, struct parsing, work);
	parsing->frame = rpc_decode_bounded(&parsing->arena, parsing->text.data, parsing->text.len,
					    parsing->most_values, &parsing->error);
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
	/* An agent would only send its call again, for ever. */
	parsing->most_values = peer_is_agent(session->peer) ? SIZE_MAX : REQUEST_VALUES_MAX;
	parsing->text = websocket_take_message(session->socket);
	apply_limits(session);
	pool_submit(session->all->parsers, &parsing->work, run_parsing, on_parsed);
}

static void on_closed(void *context, const struct err *why UNUSED)
{
	mark_ended(context);
}

static const struct websocket_events events = { on_message, on_drained, on_closed };

void session_serve(struct exchange *exchange)
{
	struct daemon *daemon = exchange->context;
	SCOPED(free_pointer)
	char *model_uuid = exchange->captures.count ? xstrdup(exchange->captures.items[0]) : NULL;

	SCOPED(free_pointer) char *source = xstrdup(exchange->source);
	SCOPED(free_pointer) char *host = xstrdup(http_header(exchange->head->headers, "Host"));

	struct session *session = xalloc(sizeof *session);
	session->socket = exchange_upgrade(exchange, NEWCOMER_FRAME_LIMIT, &events, session);
	if (!session->socket) {
		free(session);
		return;
	}
	stream_limit_life(websocket_stream(session->socket), NEWCOMER_PATIENCE);
	stream_limit_silence(websocket_stream(session->socket), SILENCE_LIMIT);
	session->all = daemon->sessions;
	sender_init(&session->sender);
	LIST_INSERT_HEAD(&session->all->open, session, entry);

	struct peer_link link = { session, send_frame, close_link,
				  source,  host,       .reports_drain = true };
	session->peer = engine_connect(daemon->engine, model_uuid, link);
}

struct sessions *sessions_new(struct daemon *daemon)
{
	struct sessions *all = arena_alloc(&daemon->arena, sizeof *all);
	all->daemon = daemon;
	all->parsers = pool_new(&daemon->loop, PARSER_THREADS);
	uv_idle_init(&daemon->loop, &all->reaper);
	uv_prepare_init(&daemon->loop, &all->before_poll);
	uv_idle_init(&daemon->loop, &all->awake);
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
	uv_close((uv_handle_t *)&all->awake, NULL);
}
