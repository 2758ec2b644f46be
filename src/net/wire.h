/* A connection that blocks, under the HTTP and WebSocket clients. Timeouts are for each silence. */
#pragma once

#include <stdatomic.h>

#include "net/channel.h"
#include "net/http.h"
#include "net/rpc.h"

struct wire {
	struct channel channel;
	struct bytes input; /* received, and not yet consumed */
	const atomic_bool *cancelled;
	char storage[CHANNEL_RECORD];
};

struct wire_dial {
	const char *host;
	int port;
	const char *unix_socket;       /* dial this path, not the host */
	const struct tls_trust *trust; /* NULL for plain text */
	int64_t timeout;
	struct http_proxy proxy;      /* dial this, and for TLS tunnel through it */
	const atomic_bool *cancelled; /* may be NULL; once another thread sets it, waits fail */
};

/* The wire belongs to the arena, which closes it. NULL on failure. */
struct wire *wire_open(struct arena *a, const struct wire_dial *dial, struct err *e);
/* Tries each address in turn, and gives the one that answered. */
struct wire *wire_open_api(struct arena *a, const struct api_endpoint *endpoint, int64_t timeout,
			   const char **address, struct err *e);

MUST_USE bool wire_write(struct wire *wire, const void *bytes, size_t length, int64_t timeout,
			 struct err *e);
/* Waits until `input` is not empty: IO_DONE, IO_END, or IO_FAILED, perhaps with ERR_TIMEOUT. */
enum io wire_fill(struct wire *wire, int64_t timeout, struct err *e);
/* Whether the peer has said something, or hung up. Does not wait. */
bool wire_has_news(struct wire *wire);

/* The next event of an HTTP message; never HTTP_NEED_MORE. */
enum http_event wire_read_http(struct wire *wire, struct http_reader *reader, struct bytes *body,
			       int64_t timeout, struct err *e);
