/*
 * The consuming side of Juju's protocol between controllers, without its I/O.
 *
 * A link is one entity's conversation with another controller. It lives in memory and is advanced
 * by that entity's reconciler, so a link that is lost is simply begun again. Links to one model
 * share a connection. Nothing is ordered of the host until the turn has been committed.
 */
#pragma once

#include "base/encrypt.h"
#include "controller/link/dial.h"
#include "store/sql.h"

struct links;

enum link_kind {
	LINK_OFFER,      /* a saas's, for its offer's status */
	LINK_CONTROLLER, /* a saas's, for the other controller's addresses */
	LINK_RELATION,
	LINK_FAREWELL,
	LINK_KINDS,
};

struct links_host {
	void *context;
	const struct encryption_key *key;
	const int64_t *steady; /* the turn's time */
	/* The link is to be advanced. A farewell's `model_id` is 0. */
	void (*wake)(void *context, enum link_kind kind, int64_t id, int64_t model_id);
	/* Once for each links_fetch: the answer, which is borrowed, or NULL and the failure. */
	void (*fetched)(void *context, void *ticket, json_t *answer, const struct err *failure);
	void (*log)(void *context, const char *model_uuid, const json_t *record);
};

struct links *links_new(struct links_host host);
void links_free(struct links *all);

/* Keeps a copy, for a later turn. */
void links_report(struct links *all, const struct dial_report *report);
bool links_have_reports(const struct links *all);
/* Acts on the oldest. */
void links_take_report(struct links *all, struct txn *tx);

/* After a commit that failed, what the links remember may be untrue. All are ended. */
void links_reset(struct links *all);
/* Gives the host the orders so far. With a NULL `dial`, they are dropped. */
void links_release(struct links *all, void (*dial)(void *context, const struct dial_order *order),
		   void *context);

/* Each stores what it waits for, and gives the time after which to call it again, or 0. */
int64_t saas_link_advance(struct links *all, struct txn *tx, int64_t saas_id);
int64_t relation_link_advance(struct links *all, struct txn *tx, int64_t relation_id);
int64_t farewell_advance(struct links *all, struct txn *tx, int64_t farewell_id);

/* Answers a SECRET_QUESTION: see api/agent/secret_fetch.h. */
void links_fetch(struct links *all, const json_t *question, void *ticket);
