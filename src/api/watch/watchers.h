/*
 * Watchers: what a client has asked to follow. One belongs to its connection, and lives in memory.
 *
 * An entity that changes is described once at the end of the turn, for all who follow its model.
 * A watcher holds at most one delta for each entity, so a slow client gets the latest state and
 * costs no more than the model itself.
 */
#pragma once

#include "api/rpc/call.h"
#include "store/feed.h"

#define WATCHERS_PER_CONNECTION_MAX 100
/* Removed entities add up, so a watcher that is never read is stopped in the end. */
#define WATCHER_BACKLOG_MAX 200000

/* Another controller has up to four for each relation, and a call parked on each. */
#define WATCHERS_PER_CONSUMER_MAX 900

#define EVERY_MODEL 0

struct watcher;

/* A watcher of one subject, such as a relation. Its Next waits until `take` has something. */
struct watcher_kind {
	const char *facade;
	/* Puts in the result what the watcher has not been told. False if that is nothing. */
	bool (*take)(struct call *c, struct watcher *watcher);
	/* They give the subjects that may have changed. NULL: any change to the model counts. */
	const struct trigger *triggers;
};

struct watcher {
	int64_t id;
	const char *facade; /* that reads it */
	const struct caller *caller;
	int64_t model_id;
	json_t *state;   /* for the facade's own use */
	json_t *backlog; /* {key: delta}; NULL until it follows deltas */
	bool describing; /* its first reply is being built, and no other may overtake that */
	const struct watcher_kind *kind; /* or NULL */
	int64_t subject;                 /* 0 if nothing can change any more */
	bool awaited;                    /* a call of Next is parked until it is woken */
	LIST_ENTRY(watcher) by_caller, by_model, by_subject;
};

struct watchers *watchers_new(const struct api_host *host);
void watchers_free(struct watchers *watchers);

/* For handlers. The first two say why they give NULL. A new one's id goes in the result. */
struct watcher *watcher_start(struct call *c, const char *facade, struct err *e);
struct watcher *watcher_find(const struct call *c, struct err *e); /* by the request's id */
struct watcher *watcher_start_on(struct call *c, const struct watcher_kind *kind, int64_t subject,
				 struct err *e);
/* The first of a list that is linked `by_subject`, or NULL. */
struct watcher *watchers_of(const struct call *c, const struct watcher_kind *kind, int64_t subject);
/* For news that its triggers cannot see. */
void watcher_wake(struct watchers *watchers, struct watcher *watcher);
/* The Next method of those that have a kind. */
bool watcher_next_method(struct call *c, struct err *e);
/* The Stop method of every watcher's facade. */
bool watcher_stop_method(struct call *c, struct err *e);
/* Appends every entity the first time, and after that what has changed. It may yield. */
MUST_USE bool watcher_take_deltas(struct call *c, struct watcher *watcher, json_t *deltas,
				  struct err *e);

/* For the engine. */
void watchers_note_change(struct watchers *watchers, struct txn *tx, const struct change *change);
void watchers_note_presence(struct watchers *watchers, struct txn *tx, int64_t machine_id);
/* The id of a watcher whose Next is to be run again, or 0. */
int64_t watchers_take_woken(struct watchers *watchers);
bool watchers_have_news(const struct watchers *watchers);
/* Describes the next few entities that have changed. */
void watchers_publish(struct watchers *watchers, struct txn *tx);
void watchers_stop_all_of(struct watchers *watchers, struct caller *caller);
/* After a failed commit, which they may have heard of. Clients start new ones. */
void watchers_stop_all(struct watchers *watchers);
