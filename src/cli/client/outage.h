/* How a session reaches its controller, and reaches it again after losing it. */
#pragma once

#include "cli/client/session.h"
#include "net/ws_client.h"

/* The losses that one call, transfer or stream has met. Set the first two. */
struct outages {
	bool only_reads;
	int64_t deadline; /* steady; 0 if the caller has none */
	int64_t in_a_row; /* the caller clears it at any sign that its request is being served */
};

/* Whether the controller answers a repeated call with the first one's answer. */
bool session_may_resend(const struct session *s);

/* Takes what rpc_client_take_servers gives. */
void outage_learn_members(struct session *s, json_t *servers);

/*
 * After the failure in `e`. True once the session has logged in again, and what failed may be sent
 * again. Otherwise `e` says why not.
 */
MUST_USE bool outage_outlast(struct session *s, struct outages *outages, struct err *e);

/*
 * For how long the controller may be silent before another member is tried; 0 if none would be.
 * It grows, so that one which is only busy does get to answer.
 */
int64_t outage_silence_limit(const struct session *s, const struct outages *outages);
/* Closes the session, and opens a WebSocket to the same place with that limit. NULL on failure. */
struct ws_client *outage_open_stream(struct session *s, const char *target,
				     const struct outages *outages, struct err *e);

/* After a login. Other clients try the addresses in order, so the one that answered goes first. */
void endpoints_learn(struct session *s);
