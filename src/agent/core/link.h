/* The conversation with the controller: repeatable calls, the lease, and acknowledgements. */
#pragma once

#include "agent/context.h"
#include "agent/core.h"
#include "agent/core/parts.h"

/* What one hook may write to relation data and secrets, as JSON. */
#define CALL_MAX_BYTES (8 * MIB)

struct link {
	const struct agent_host *host;
	enum {
		LINK_DOWN,
		LINK_GREETING,
		LINK_UP
	} state;
	int64_t next_request;

	/* The outbox: unanswered calls, oldest first. */
	struct call *calls, **last_call;
	int64_t calls_made;

	int64_t renewal;      /* the request-id of the unanswered Hello or Keepalive, or 0 */
	int64_t renewal_sent; /* when the latest left */
	int64_t renewal_due;
	int64_t heard; /* when the last frame came */
	int64_t lease_end;
	int64_t acknowledged; /* seq, on this connection */
	struct parts parts;
	json_t *interfaces; /* as last reported */

	json_t *log_records; /* that wait for a batch */
	size_t log_bytes;
	int log_batches;    /* unanswered */
	int64_t log_source; /* random: it tells this process from the last */
	int64_t log_serial;
};

/* Where an owner that polls finds the end of its call. */
struct outcome {
	bool waiting;
	struct err failure; /* ERR_NONE on success */
};

void link_init(struct link *link, const struct agent_host *host);
void link_free(struct link *link);
int64_t link_now(const struct link *link);

void link_connected(struct link *link);
void link_disconnected(struct link *link);
/* Reports them if they differ. It is never repeated, since each Hello has the latest. */
void link_report_interfaces(struct link *link);
typedef void push_handler(void *context, const struct push *push);
/* Takes any frame. A push goes to `apply` once it is whole, and before any later reply. */
void link_receive(struct link *link, json_t *frame, push_handler *apply, void *context);
/* Sends what is due, and returns when to call it next; INT64_MAX for never. */
int64_t link_tick(struct link *link);

/* Whether a unit that the documents name as leader may say so. */
bool link_holds_lease(const struct link *link);
/* Whether the documents are recent enough to start work on. */
bool link_current(const struct link *link);

/* These take the params, and repeat the call until it is answered. `method` must be static. */
void link_call(struct link *link, const char *method, json_t *params, struct context_waiter waiter);
void link_await(struct link *link, const char *method, json_t *params, struct outcome *outcome);
/* Only logs a failure. */
void link_tell(struct link *link, const char *method, json_t *params);
/* The calls of this waiter's context, or this outcome, go on without it. */
void link_disown(struct link *link, const void *owner);
/* While the link is not up: its calls are not sent again. */
void link_withdraw(struct link *link, struct outcome *outcome);

/* Whether the calls up to this value of calls_made were answered, logs aside. */
bool link_answered(const struct link *link, int64_t calls_made);
/* Whether the controller has everything that was said, logs too. */
bool link_is_drained(const struct link *link);
/* Does nothing if it would be a repeat, or while a call is unanswered. */
void link_acknowledge(struct link *link, int64_t seq);

void link_queue_log(struct link *link, json_t *record);
