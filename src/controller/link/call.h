/* A link's calls and watchers. A macaroon that has expired is renewed, and the call repeated. */
#pragma once

#include "controller/link/connection.h"

struct reply {
	struct link *link;
	struct txn *tx;
	const struct row *entity; /* the link's saas, half or farewell */
	const json_t *result;     /* of the call's one item; NULL after a refusal */
	bool is_first;            /* it is not from a watcher's Next */
	int64_t subject;          /* as it was given to link_ask */
};

struct remote_method {
	const char *facade, *name;
	const char *list; /* in the params, which gets the one item */
	enum credential_kind credential;
	const char *watcher; /* the facade of the watcher that it starts, or NULL */

	/* What this wrote is undone if it fails. It may be NULL. */
	bool (*take)(const struct reply *reply, struct err *e);
	/* Optional. Unless this returns true, a refusal makes the link fail. */
	bool (*refused)(const struct reply *reply, const struct err *why);
};

/* Only on a connection that is up. It adds the macaroons to `item`, which may be NULL. */
void link_ask(struct link *link, struct txn *tx, const struct remote_method *method, json_t *item,
	      int64_t subject);
/* Whether such a call is unanswered, or its watcher runs. */
bool link_has_call(const struct link *link, const struct remote_method *method, int64_t subject);
bool link_is_watching(const struct link *link, const struct remote_method *method);
/* Whether any call but a watcher's Next is unanswered. Those with a subject do not count. */
bool link_awaits_answer(const struct link *link);

/* Stops that method's watcher or, with NULL, all of them. */
void link_stop_watching(struct link *link, const struct remote_method *method);
/* It is to begin again, after a pause. */
void link_fail(struct link *link, const struct txn *tx, const struct err *why);

/* `entity` is NULL if it has gone. */
void call_take_reply(struct remote_call *call, struct txn *tx, const struct row *entity,
		     json_t *frame);
