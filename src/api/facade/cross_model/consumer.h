/* Whom another controller speaks for, in one item of a call or in one watcher. */
#pragma once

#include "api/watch/watchers.h"

/* A row is NULL if it has gone. */
struct consumer {
	const char *offer_uuid, *token; /* the second is its relation's, or NULL */
	const struct row *user, *offer, *registration;
	const struct row *half;
	/* Without this, it may only hear what became of its relations, and end them. */
	bool may_consume;
};

/* These check the macaroons. One for an offer is good for its user's relations to it too. */
MUST_USE bool consumer_of_offer(struct call *c, const char *offer_uuid, const json_t *macaroons,
				struct consumer *consumer, struct err *e);
MUST_USE bool consumer_of_relation(struct call *c, const char *token, const json_t *macaroons,
				   struct consumer *consumer, struct err *e);

/* Starts a watcher, and puts its first changes in the result. */
MUST_USE bool consumer_watch(struct call *c, const struct consumer *consumer,
			     const struct watcher_kind *kind, int64_t subject, struct err *e);
/* Its rows and its access, as they are now. */
struct consumer consumer_of_watcher(struct call *c, const struct watcher *watcher);
/* The connection's own watcher of that relation, or NULL. */
struct watcher *consumer_find_watcher(const struct call *c, const struct watcher_kind *kind,
				      const struct row *half);
/* For a watcher that tells one value whole. Keeps it, and gives whether it differs from the last.
 */
bool watcher_note_value(struct watcher *watcher, json_t *value);

/* Its state has this key once the consumer has published what its own units are. */
extern const struct watcher_kind relation_changes_watcher;
#define HAS_PUBLISHED "published"
