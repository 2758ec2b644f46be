/*
 * What the files of the engine share. Each calls only those below it:
 *
 *   engine, peer, read, seed   the functions of engine.h
 *   turn                       the work of a turn
 *   serve, spread              requests, and changes
 *   nodes, people, binaries    what the host is told about each
 *   dialling                   what the links to other controllers need
 *   outbox, lanes              what waits for the commit, and for its turn
 *   request
 *   ask, clocks, metrics
 */
#pragma once

#include "api/rpc/call.h"
#include "controller/engine/host.h"
#include "controller/link/links.h"
#include "controller/push/push.h"
#include "controller/reconcile/cloud_work.h"
#include "controller/reconcile/queue.h"
#include "store/feed.h"

#define LATENCY_BUCKETS 12

TAILQ_HEAD(request_list, request);

struct peer {
	struct peer_link link;
	struct caller caller;
	bool gone;         /* closed by either side: its requests are dropped */
	bool disconnected; /* the link is not to be used */
	size_t references;
	size_t open_requests;
	bool takes_parts; /* as its agent_presence says */
	size_t unsent;    /* bytes that its replies were made from, since its output last drained */
	size_t held;      /* of its requests */
	int64_t served_in;            /* the number of the last turn that ran one of its requests */
	struct request_list deferred; /* see lanes.c */
	TAILQ_ENTRY(peer) in_lane;
	LIST_ENTRY(peer) siblings;
};

struct request {
	struct peer *peer;
	json_t *frame;
	int64_t received; /* steady */

	bool was_parked;
	bool held; /* it is parked until its peer has read earlier replies */
	size_t bytes_read;
	struct call_progress progress;

	/* While it is parked. */
	int64_t model_id, serial;             /* it is run again when that model's serial moves */
	int64_t other_model_id, other_serial; /* or this one's, if there is one */
	int64_t deadline;                     /* steady, or 0 */
	char *reason;
	json_t *wanted_hash, *hashes;

	struct hub_job *hub_jobs; /* newest first */
	bool asking;              /* the host has the newest */
	json_t *answers;          /* {QUESTION: {answer} or {error}} */

	/* An HTTP route's, which has no link. */
	void (*done)(void *context, const json_t *response, const struct err *failure);
	void *context;

	TAILQ_ENTRY(request) queue;
};

/* Something that leaves once the turn's commit is durable. */
struct outgoing {
	struct peer *peer;
	json_t *frame;           /* NULL closes the connection */
	struct request *request; /* that it answers, or NULL */
	TAILQ_ENTRY(outgoing) queue;
};

TAILQ_HEAD(outgoing_list, outgoing);

struct presence_note {
	enum presence_event event;
	int64_t machine_id;
};

struct lanes {
	struct idmap by_key;
	TAILQ_HEAD(, lane) waiting; /* those with requests, the next first */
	bool rested;                /* the last turn passed them over */
};

/* Reconciling that did not fit in the turn that caused it. */
struct arrears {
	struct key_queue keys;
	struct idmap models;  /* a set of those that it may concern */
	struct idmap touched; /* likewise, for the engine's own keys */
};

struct histogram {
	int64_t within[LATENCY_BUCKETS]; /* how many took at most each bound */
	int64_t count, total_ms;
};

struct metrics {
	struct histogram requests, commits, turns;
	int64_t failed_commits, pushes, hook_failures, elections;
	json_t *census; /* {kind: {state: count}} */
};

struct engine {
	struct store *store;
	struct engine_host host;
	struct api_host api;
	struct presence *presence;

	int64_t wall, steady; /* of this turn */
	int64_t uptime;       /* likewise; 0 until it has been read from the store */
	bool date_jumped;     /* since reconcilers were last told */
	int64_t turn;         /* its number */
	int64_t slice_end;    /* steady: when the part of it that is under way should stop */
	bool ran_late;        /* it left work undone for lack of time */
	int64_t turn_due;     /* steady, or 0 */
	bool in_turn;         /* until its commit has ended */
	bool must_recover;    /* every entity is to be queued */
	int64_t commit_began; /* steady; 0 unless the host is committing */
	int64_t paused_until; /* steady: after a failed commit */

	LIST_HEAD(, peer) peers;
	struct request_list inbox, parked;
	struct idmap watching; /* calls of Next, by watcher: too many to look through each turn */
	struct request_list yielded;  /* long ones, which take turns at one slice a turn */
	struct request_list unhashed; /* they wait for a password's hash */
	struct request *hashing;      /* the one of those that the host is working for */
	struct outgoing_list pushes, replies;
	struct push_budget push_budget;

	struct lanes lanes;

	struct key_queue keys;
	struct arrears arrears;
	struct cloud_work cloud;
	struct links *links;
	struct metrics metrics;

	struct arena notes_arena;
	struct presence_note *notes;
	size_t note_count;
	json_t *removed_models; /* in this turn */
	json_t *lost_access;    /* likewise */
	bool binaries_changed;  /* since the host was last told */
	bool nodes_changed;     /* likewise */
	json_t *node_reports;   /* NULL if there are none */
};

static inline struct txn engine_txn(const struct engine *engine, struct arena *a)
{
	return (struct txn){ engine->store, a, engine->wall, engine->host.random, engine->uptime };
}

void peer_release(struct peer *peer);
/* NULL if it is empty. */
struct request *request_take_first(struct request_list *list);
void request_free(struct request *request);

/* All that lies between a turn's beginning and its commit. */
void turn_work(struct engine *engine);
/* Tells all whom they concern of the changes since its last call. */
void spread_changes(struct engine *engine);
