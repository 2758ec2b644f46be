/* The WebSocket protocol (RFC 6455): its handshake and frames. No I/O, and no extensions. */
#pragma once

#include "net/http.h"

#define WS_VERSION "13"
#define WS_CONTROL_LIMIT 125
#define WS_LONGEST_HEADER 14

enum ws_opcode {
	WS_CONTINUATION = 0,
	WS_TEXT = 1,
	WS_BINARY = 2,
	WS_CLOSE = 8,
	WS_PING = 9,
	WS_PONG = 10,
};

enum ws_status {
	WS_NORMAL = 1000,
	WS_GOING_AWAY = 1001,
	WS_PROTOCOL_ERROR = 1002,
	WS_NO_STATUS = 1005,
	WS_BAD_PAYLOAD = 1007,
	WS_POLICY = 1008,
	WS_TOO_LARGE = 1009,
	WS_INTERNAL_ERROR = 1011,
};

/* A client masks what it writes, and a server does not. */
enum ws_side {
	WS_CLIENT,
	WS_SERVER,
};

/* Appends the request that opens a WebSocket, and gives the answer that it must get. */
MUST_USE bool ws_write_request(struct arena *a, struct buf *out, const char *host,
			       const char *target, struct http_headers extra, const char **accept,
			       struct err *e);
MUST_USE bool ws_check_response(const struct http_head *response, const char *accept,
				struct err *e);
/* Appends the response that accepts a request, unless that asks for no WebSocket. */
MUST_USE bool ws_write_response(struct buf *out, const struct http_head *request, struct err *e);

void ws_write(struct buf *out, enum ws_side side, enum ws_opcode opcode, struct bytes payload);
/* A long reason is cut to fit. */
void ws_write_fragment(struct buf *out, enum ws_side side, struct bytes text, bool first,
		       bool last);
void ws_write_close(struct buf *out, enum ws_side side, enum ws_status status, const char *reason);
/* Describes a close frame's payload as an error, and gives its status. */
int ws_describe_close(struct bytes payload, struct err *e);

/* Set the first two members, and zero the rest. */
struct ws_reader {
	enum ws_side side;
	size_t limit; /* of a whole message; it may change between messages */

	unsigned char header[WS_LONGEST_HEADER];
	size_t header_length;
	bool in_payload;
	uint64_t frame_length, frame_read;
	enum ws_opcode message_kind; /* WS_CONTINUATION between messages */
	struct buf message;
	char control[WS_CONTROL_LIMIT];
};

enum ws_event {
	WS_NEED_MORE,
	WS_GOT_MESSAGE,
	WS_GOT_PING,
	WS_GOT_PONG,
	WS_GOT_CLOSE,
	WS_FAILED, /* for good; see ws_status_for */
};

/*
 * Consumes from the front of `input` up to the next event. `payload` lasts until the next call.
 * Memory grows with the bytes that arrive, not with the length that a frame claims.
 */
enum ws_event ws_read(struct ws_reader *reader, struct bytes *input, struct bytes *payload,
		      struct err *e);
void ws_reader_free(struct ws_reader *reader);
enum ws_status ws_status_for(enum err_code code);
