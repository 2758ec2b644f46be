/* An open WebSocket on an event loop, for either side. It pings a quiet peer and answers pings. */
#pragma once

#include "net/stream.h"
#include "net/ws.h"

/* With this much output queued, the peer's messages wait until it has read some. */
#define WEBSOCKET_BACKLOG (1 * MIB)

struct websocket;

struct websocket_events {
	/* Optional. The text is borrowed. */
	void (*message)(void *context, struct bytes text);
	/* Optional: output that had to be queued has all left. */
	void (*drained)(void *context);
	/* The last call. The socket must not be used in it, or after it. */
	void (*closed)(void *context, const struct err *why);
};

/* Takes a stream whose handshake is done. `limit` is the largest message that it accepts. */
struct websocket *websocket_adopt(struct stream *stream, enum ws_side side, size_t limit,
				  const struct websocket_events *events, void *context);
/* For its time limits, and to see how much is queued. */
struct stream *websocket_stream(const struct websocket *socket);
void websocket_set_limit(struct websocket *socket, size_t limit);
void websocket_pause(struct websocket *socket, bool paused);

/* Only in the `message` callback: takes the memory of its text. */
struct buf websocket_take_message(struct websocket *socket);

void websocket_send(struct websocket *socket, const char *text);
/* One message for each text, in one write. */
void websocket_send_all(struct websocket *socket, struct strings texts);
/* A message in pieces. No other may be sent between its first and its last. */
void websocket_send_fragment(struct websocket *socket, struct bytes text, bool first, bool last);

/* Both end the caller's ownership, and the callbacks. This one lets queued output leave first. */
void websocket_close(struct websocket *socket, enum ws_status status, const char *reason);
void websocket_abort(struct websocket *socket);
