/* Serves HTTP and WebSockets over TLS, on an event loop. */
#pragma once

#include "net/exchange.h"

struct server;

struct server_options {
	int listener; /* borrowed */
	struct key_pair identity;
	const char *ca_cert; /* that signed it; may be NULL */
	bool admits_members; /* see tls_admit_members */
	const struct route *routes;
	void *context;    /* for the routes */
	int64_t patience; /* how long a client has for the handshake and its request's head */
};

struct server *server_start(uv_loop_t *loop, const struct server_options *options, struct err *e);
/* Accepts no more, and cuts off every exchange. WebSockets stay with their owners. */
void server_stop(struct server *server);
/* After server_stop, once no route will touch an exchange again. The loop releases the rest. */
void server_free(struct server *server);
