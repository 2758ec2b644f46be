#include "net/exchange.h"

#include <strings.h>

#include "base/clock.h"

#define BODY_PIECE (256 * KIB)
#define SILENCE_LIMIT MINUTE

void exchange_disconnect(struct exchange *x)
{
	if (x->stream)
		stream_abort(x->stream);
	x->stream = NULL;
}

void exchange_end(struct exchange *x)
{
	if (x->stream)
		stream_finish(x->stream);
	LIST_REMOVE(x, entry);
	arena_free(&x->arena);
	buf_free(&x->body);
	free(x);
}

static void send_head(struct exchange *x, const struct http_head *head, const char *body)
{
	SCOPED(buf_free) struct buf text = { 0 };
	struct err e;
	if (!http_head_write(&text, head, &e))
		exchange_disconnect(x);
	buf_puts(&text, body);
	if (x->stream)
		stream_write(x->stream, &text);
}

static bool wants_only_head(const struct exchange *x)
{
	return x->routed && str_eq(x->head->method, "HEAD");
}

static void begin(struct exchange *x, struct http_head head, const char *body)
{
	http_headers_add(&x->arena, &head.headers, "Connection", "close");
	x->replying = true;
	send_head(x, &head, body);
}

void exchange_begin(struct exchange *x, struct http_head head)
{
	begin(x, head, "");
}

void exchange_reply(struct exchange *x, struct http_head head, const char *type, const char *body)
{
	head.content_length = (int64_t)strlen(body);
	http_headers_add(&x->arena, &head.headers, "Content-Type", type);
	begin(x, head, wants_only_head(x) ? "" : body);
	exchange_end(x);
}

void exchange_reply_json(struct exchange *x, struct http_head head, const char *body)
{
	exchange_reply(x, head, "application/json", body);
}

void exchange_reply_ok(struct exchange *x, const json_t *body)
{
	exchange_reply_json(x, (struct http_head){ .status = HTTP_OK }, json_text(&x->arena, body));
}

void exchange_fail(struct exchange *x, const struct err *failure)
{
	if (x->replying) {
		/* Too late to say why, but the client will see that the reply is short. */
		exchange_end(x);
		return;
	}
	struct http_head head = { .status = http_status_for(failure->code) };
	if (head.status == HTTP_UNAUTHORIZED)
		http_headers_add(&x->arena, &head.headers, "WWW-Authenticate",
				 "Basic realm=\"juju\"");
	exchange_reply_json(x, head, http_error_body(&x->arena, failure));
}

void exchange_refuse(struct exchange *x, enum err_code code, const char *fmt, ...)
{
	struct err e;
	va_list args;
	va_start(args, fmt);
	err_set(&e, code, "%s", arena_vprintf(&x->arena, fmt, args));
	va_end(args);
	exchange_fail(x, &e);
}

static void resume_route(struct exchange *x, const struct err *failure)
{
	exchange_step *step = x->waiting;
	x->waiting = NULL;
	if (x->stream)
		stream_pause(x->stream, true);
	step(x, failure);
}

static void report_gone(struct exchange *x)
{
	struct err e;
	err_set(&e, ERR_UNREACHABLE, "the client has gone");
	resume_route(x, &e);
}

void exchange_read(struct exchange *x, exchange_step *done)
{
	exchange_read_up_to(x, BODY_PIECE - 1, done);
}

void exchange_read_up_to(struct exchange *x, size_t limit, exchange_step *done)
{
	const char *expectation = str_or(http_header(x->head->headers, "Expect"), "");
	if (!x->continued && strcasecmp(expectation, "100-continue") == 0)
		send_head(x, &(struct http_head){ .status = HTTP_CONTINUE, .content_length = -1 },
			  "");
	x->continued = true;

	buf_clear(&x->body);
	x->piece_limit = limit;
	x->waiting = done;
	if (!x->stream)
		report_gone(x);
	else if (x->body_ended)
		resume_route(x, NULL);
	else
		stream_pause(x->stream, false);
}

void exchange_write(struct exchange *x, struct buf *bytes, exchange_step *done)
{
	x->waiting = done;
	/* A route stops when its client has gone, and does not count the body as delivered. */
	if (!x->stream || wants_only_head(x)) {
		buf_free(bytes);
		report_gone(x);
		return;
	}
	stream_write(x->stream, bytes);
	if (!stream_queued(x->stream))
		resume_route(x, NULL);
}

struct websocket *exchange_upgrade(struct exchange *x, size_t limit,
				   const struct websocket_events *events, void *context)
{
	SCOPED(buf_free) struct buf response = { 0 };
	struct err e;
	if (!ws_write_response(&response, x->head, &e)) {
		struct http_head head = { .status = http_status_for(e.code) };

		http_headers_add(&x->arena, &head.headers, "Sec-WebSocket-Version", WS_VERSION);
		exchange_reply_json(x, head, http_error_body(&x->arena, &e));
		return NULL;
	}

	struct websocket *socket = NULL;
	if (x->stream) {
		stream_write(x->stream, &response);
		socket = websocket_adopt(x->stream, WS_SERVER, limit, events, context);
		x->stream = NULL;
	}
	exchange_end(x);
	return socket;
}

struct stream *exchange_take_stream(struct exchange *x)
{
	struct stream *stream = x->stream;

	x->stream = NULL;
	exchange_end(x);
	return stream;
}

bool exchange_repeat_head(struct exchange *x, struct http_header first, struct buf *text,
			  struct err *e)
{
	struct http_head head = { x->head->method, x->head->target, .content_length = -1 };

	ARENA_PUSH(&x->arena, head.headers.items, head.headers.count, first);
	for (size_t i = 0; i < x->head->headers.count; i++)
		ARENA_PUSH(&x->arena, head.headers.items, head.headers.count,
			   x->head->headers.items[i]);
	if (!http_head_write(text, &head, e))
		return false;
	/* Where a body follows, the reader has left the head's last byte in the stream. */
	if (!x->body_ended)
		buf_truncate(text, text->len - 1);
	return true;
}

bool exchange_is_certified(const struct exchange *x)
{
	return x->stream && stream_peer_is_certified(x->stream);
}

static void refuse_method(struct exchange *x, const char *path, struct strings allowed)
{
	struct err e;
	struct http_head head = { .status = HTTP_METHOD_NOT_ALLOWED };
	const char *list = strings_join(&x->arena, allowed, ", ");
	http_headers_add(&x->arena, &head.headers, "Allow", list);
	err_set(&e, ERR_NOT_SUPPORTED, "%s takes %s, not %s", path, list, x->head->method);
	exchange_reply_json(x, head, http_error_body(&x->arena, &e));
}

void exchange_route(struct exchange *x, const struct route *routes)
{
	struct err e;
	const char *path = x->head->target, *query = "";
	str_cut(&x->arena, x->head->target, '?', &path, &query);
	if (!query_parse(&x->arena, query, &x->query, &e)) {
		exchange_fail(x, &e);
		return;
	}

	const char *method = wants_only_head(x) ? "GET" : x->head->method;
	struct strings allowed = { 0 };
	for (const struct route *row = routes; row->serve; row++) {
		if (row->pattern && !path_match(&x->arena, row->pattern, path, &x->captures))
			continue;
		if (!row->method || str_eq(row->method, method)) {
			row->serve(x);
			return;
		}
		strings_add(&x->arena, &allowed, row->method);
		if (str_eq(row->method, "GET"))
			strings_add(&x->arena, &allowed, "HEAD");
	}
	if (allowed.count > 0)
		refuse_method(x, path, allowed);
	else
		exchange_refuse(x, ERR_NOT_FOUND, "nothing is served at %s", path);
}

static void route(struct exchange *x)
{
	x->routed = true;
	stream_pause(x->stream, true);
	stream_limit_life(x->stream, 0);
	stream_limit_silence(x->stream, SILENCE_LIMIT);
	exchange_route(x, x->routes);
}

static void on_received(void *context, struct bytes *input)
{
	struct exchange *x = context;
	struct bytes piece;
	struct err e;
	enum http_event event = http_read(x->reader, input, &piece, &e);

	/* A request without a body is read to its end, because what follows may be frames. */
	if (event == HTTP_GOT_HEAD && x->head->content_length <= 0 &&
	    !http_header(x->head->headers, "Transfer-Encoding"))
		event = http_read(x->reader, input, &piece, &e);
	if (event == HTTP_GOT_BODY)
		buf_append(&x->body, piece.data, piece.length);
	x->body_ended = event == HTTP_GOT_END;

	if (event == HTTP_FAILED && !x->routed)
		exchange_fail(x, &e);
	else if (event == HTTP_FAILED)
		resume_route(x, &e);
	else if (event != HTTP_NEED_MORE && !x->routed)
		route(x);
	else if (x->body_ended || x->body.len > x->piece_limit)
		resume_route(x, NULL);
}

static void on_drained(void *context)
{
	struct exchange *x = context;
	if (x->waiting && x->replying)
		resume_route(x, NULL);
}

static void on_closed(void *context, const struct err *why)
{
	struct exchange *x = context;
	x->stream = NULL;
	if (!x->routed)
		exchange_end(x);
	else if (x->waiting)
		resume_route(x, why);
}

static const struct stream_events events = {
	.received = on_received,
	.drained = on_drained,
	.closed = on_closed,
};

void exchange_limit_life(struct exchange *x, int64_t limit)
{
	if (x->stream)
		stream_limit_life(x->stream, limit);
}

static const char *peer_address(struct arena *a, int fd)
{
	struct sockaddr_storage address = { 0 };
	socklen_t size = sizeof address;
	char text[INET6_ADDRSTRLEN];

	if (getpeername(fd, (struct sockaddr *)&address, &size) != 0 ||
	    uv_ip_name((struct sockaddr *)&address, text, sizeof text) != 0)
		return "";
	return arena_strdup(a, str_or(str_after(text, "::ffff:"), text));
}

void exchange_accept(struct exchanges *all, uv_loop_t *loop, struct channel channel,
		     const struct route *routes, void *context, int64_t patience)
{
	struct exchange *x = xalloc(sizeof *x);
	x->context = context;
	x->routes = routes;
	x->source = peer_address(&x->arena, channel.fd);
	x->reader = http_reader_new(&x->arena, HTTP_READ_REQUEST);
	x->head = http_reader_head(x->reader);
	x->stream = stream_open(loop, channel, &events, x);
	stream_limit_life(x->stream, patience);
	LIST_INSERT_HEAD(all, x, entry);
}
