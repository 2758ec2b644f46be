/*
 * One RPC connection on an event loop, for agents. Calls overlap. It neither logs in nor
 * reconnects: after `closed`, free it and open another. No callback runs from inside one of these
 * functions, and any of them may be called from a callback.
 */
#pragma once

#include <uv.h>

#include "net/rpc.h"

struct rpc_link;

struct rpc_link_events {
	void *context;
	void (*opened)(void *context);
	/* A frame without a request-id, such as a push. Borrowed: json_incref keeps it. */
	void (*unasked)(void *context, json_t *frame);
	/*
	 * No address answered, the connection broke, or the controller was silent for a minute.
	 * Unanswered calls are dropped without their callbacks, and nothing is called after this.
	 */
	void (*closed)(void *context, const struct err *why);
};

/* Copies what it needs. */
struct rpc_link *rpc_link_open(uv_loop_t *loop, const struct api_endpoint *endpoint,
			       const struct rpc_link_events *events);
/* Nothing is called after this, and the loop releases the rest. Takes NULL. */
void rpc_link_free(struct rpc_link *link);
/* The one that answered; NULL before `opened`. */
const char *rpc_link_address(const struct rpc_link *link);
/* Whether it is open, from an address that the host has lost. */
bool rpc_link_is_stranded(const struct rpc_link *link);

/* The response (borrowed), or NULL and the controller's refusal. */
typedef void rpc_reply_handler(void *context, json_t *response, const struct err *failure);

/*
 * Only after `opened`. Calls leave in order. `done` may be NULL. A request beyond the frame limit
 * is not sent, and is answered with ERR_LIMIT.
 */
void rpc_link_call(struct rpc_link *link, const struct rpc_request *request,
		   rpc_reply_handler *done, void *context);
