/*
 * One HTTP request on the server, and its reply; a connection carries only one. The route owns the
 * exchange, even if the client goes away, until it calls one of the functions that end it.
 */
#pragma once

#include <sys/queue.h>

#include "base/json.h"
#include "net/url.h"
#include "net/websocket.h"

struct exchange;

/* Called exactly once, and perhaps at once. After a failure, end the exchange. */
typedef void exchange_step(struct exchange *exchange, const struct err *failure);

struct exchange {
	struct arena arena;
	void *context;      /* the server's */
	void *state;        /* the route's */
	const char *source; /* the client's address, without its port */
	const struct http_head *head;
	struct strings captures; /* what the pattern's stars took */
	struct query query;
	struct buf body; /* see exchange_read */
	bool body_ended;

	/* The rest is private. */
	LIST_ENTRY(exchange) entry;
	const struct route *routes;
	struct stream *stream; /* NULL once the client has gone */
	struct http_reader *reader;
	exchange_step *waiting;
	size_t piece_limit;
	bool routed, continued, replying;
};

LIST_HEAD(exchanges, exchange);

/*
 * A table of these ends with a zero row. For the pattern, see path_match. A row that has only
 * `serve` takes every request, and one for GET takes HEAD too.
 */
struct route {
	const char *method, *pattern;
	void (*serve)(struct exchange *exchange);
};

/* Passes a request from the route that has it to those of another table. */
void exchange_route(struct exchange *exchange, const struct route *routes);
/* Whether the client has shown a certificate that the server admits. */
bool exchange_is_certified(const struct exchange *exchange);

/* Replaces `body` with the next piece of the request's body. The last sets `body_ended`. */
void exchange_read(struct exchange *exchange, exchange_step *done);
/* The same, with a piece that ends only with the body or beyond `limit` bytes. */
void exchange_read_up_to(struct exchange *exchange, size_t limit, exchange_step *done);

/* Cuts the client off after this long, for a route that reads from a stranger. */
void exchange_limit_life(struct exchange *exchange, int64_t limit);

/* A reply in pieces: the head, then each piece once the last has left, then exchange_end. */
void exchange_begin(struct exchange *exchange, struct http_head head);
/* Takes the bytes, and leaves the buffer empty. */
void exchange_write(struct exchange *exchange, struct buf *bytes, exchange_step *done);

/* These end the exchange, and free it. */
void exchange_end(struct exchange *exchange);
void exchange_reply(struct exchange *x, struct http_head head, const char *type, const char *body);
void exchange_reply_json(struct exchange *exchange, struct http_head head, const char *body);
void exchange_reply_ok(struct exchange *exchange, const json_t *body);
void exchange_fail(struct exchange *exchange, const struct err *failure);
PRINTF(3, 4) void exchange_refuse(struct exchange *x, enum err_code code, const char *fmt, ...);
/* NULL if the client has gone, or asked for no WebSocket and has been told so. */
struct websocket *exchange_upgrade(struct exchange *exchange, size_t limit,
				   const struct websocket_events *events, void *context);

/* Gives the connection, paused; or NULL if the client has gone. Hand it over or end it at once. */
struct stream *exchange_take_stream(struct exchange *exchange);

/*
 * For a proxy, before any of the body has been read: the request's head with one header put first.
 * The rest of the request is what the exchange's stream has still to deliver.
 */
MUST_USE bool exchange_repeat_head(struct exchange *exchange, struct http_header first,
				   struct buf *text, struct err *e);

/* For the server: serves a new connection. */
void exchange_accept(struct exchanges *all, uv_loop_t *loop, struct channel channel,
		     const struct route *routes, void *context, int64_t patience);
/* Cuts the client off. A step that is waiting is not called. */
void exchange_disconnect(struct exchange *exchange);
