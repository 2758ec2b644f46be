/* dqlite's node, and the thread that watches who leads. The node lasts as long as the process. */

#include <dqlite.h>
#include <linux/aio_abi.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "controller/cluster/cluster.h"
#include "controller/cluster/state.h"
#include "spec/version.h"

/* dqlite derives its timers from this: heartbeats at 90 ms, and elections after 0.9 to 1.8 s. */
#define NETWORK_LATENCY 60
/* In log entries. The default keeps 8,192 in memory, each of several pages. */
#define SNAPSHOT_EVERY 1024
#define SNAPSHOT_TRAILING 1024

#define WATCH_INTERVAL 40
/* Less than an election takes, so no other member can have become active in a shorter gap. */
#define LONGEST_GAP 500
/* Longer than the default trial of a new binary, after which the old one is back. */
#define STRAGGLER_PATIENCE MINUTE

struct watcher {
	struct cluster *cluster;
	struct dq *dq;
	bool active;
	int64_t leading_since; /* 0 while another leads */
};

void node_report_failure(struct cluster *cluster, const struct err *why)
{
	pthread_mutex_lock(&cluster->lock);
	if (!cluster->report.failure.code)
		cluster->report.failure = *why;
	pthread_mutex_unlock(&cluster->lock);
	uv_async_send(&cluster->news);
}

static void report_leader(struct cluster *cluster, struct dq_node leader, struct store *store)
{
	struct node_report *report = &cluster->report;

	pthread_mutex_lock(&cluster->lock);
	bool is_news = report->leader != leader.id || store;
	report->leader = leader.id;
	snprintf(report->leader_address, sizeof report->leader_address, "%s", leader.address);
	if (store)
		report->store = store;
	pthread_mutex_unlock(&cluster->lock);
	if (is_news)
		uv_async_send(&cluster->news);
}

bool cluster_is_unconfirmed(const struct cluster *cluster)
{
	return cluster && clock_steady() - cluster->vouched_at > LONGEST_GAP;
}

bool node_list(struct cluster *cluster, struct arena *a, struct dq_nodes *nodes, struct err *e)
{
	struct dq *dq = dq_open(cluster->socket, e);
	bool listed = dq && dq_list(dq, a, nodes, e);

	dq_close(dq);
	return listed;
}

/*
 * Whether this binary may serve a store that `stored` served last. An older one never may, and a
 * newer one only once no member needs the old schema. Leadership goes to one that can, if any.
 */
static bool may_serve(struct watcher *w, const char *stored)
{
	SCOPED(arena_free) struct arena a = { 0 };
	int order = stored ? version_order(version_current(), stored) : 0;
	struct dq_nodes nodes = { 0 };
	bool all_answered = true;
	struct err e;

	if (order == 0 || !dq_list(w->dq, &a, &nodes, &e))
		return order == 0;
	for (size_t i = 0; i < nodes.count; i++) {
		const struct dq_node *node = &nodes.items[i];
		if (!node->votes || node->id == w->cluster->id)
			continue;

		const char *version = json_get_text(
			peer_call(w->cluster, &a, node->address, "status", NULL, 0, &e), "version");
		all_answered &= version != NULL;
		if (!version || version_order(version, stored) < 0 ||
		    (order > 0 && version_order(version, version_current()) >= 0))
			continue;
		if (!dq_transfer(w->dq, node->id, &e))
			usleep(LONGEST_GAP * 1000);
		return false;
	}
	return order > 0 &&
	       (all_answered || clock_steady() - w->leading_since > STRAGGLER_PATIENCE);
}

static bool activate(struct watcher *w, struct replica *replica, struct dq_node leader,
		     struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct cluster *cluster = w->cluster;
	const char *dir = cluster->daemon->dir;
	struct controller_conf conf = cluster->daemon->conf;

	/* The file is then a working copy, which may be far behind. */
	if (!replica_version(replica) && !conf.founding)
		return err_set(e, ERR_NOT_FOUND, "%s/" RAFT_DIR " has lost the cluster's data",
			       dir);

	struct store *store =
		replica_activate(replica, path_join(&a, dir, STORE_FILE), version_current(), e);
	bool was_founding = conf.founding;
	conf.founding = false;
	if (!store || (was_founding && !controller_conf_write(dir, &conf, e)))
		return false;
	cluster->replica = replica;
	w->active = true;
	report_leader(cluster, leader, store);
	return true;
}

static bool has_lost_lead(const struct watcher *w)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct dq_node leader;
	struct err unknown;

	return dq_leader(w->dq, &a, &leader, &unknown) && leader.id != w->cluster->id;
}

/*
 * One that loses the lead meanwhile has done nothing yet, and stays a standby. Were it to restart,
 * it would apply its whole log again, and on a busy host that costs the next leader its majority
 * too.
 */
static bool try_activating(struct watcher *w, struct dq_node leader, struct err *e)
{
	struct replica *replica = replica_open(w->cluster->socket, e);
	bool ok = replica &&
		  (!may_serve(w, replica_version(replica)) || activate(w, replica, leader, e));

	if (!w->active)
		replica_close(replica);
	return ok || has_lost_lead(w) || err_wrap(e, "cannot become the active controller");
}

/*
 * A leader that hears no majority steps down by itself, but only if it is running. So after a gap
 * in which it may not have been, its word is not enough.
 */
static bool vouch(struct watcher *w, struct dq_node leader, int64_t asked_at, struct err *e)
{
	struct cluster *cluster = w->cluster;

	if (leader.id != cluster->id)
		return err_set(e, ERR_UNREACHABLE, "this controller %s",
			       leader.id ? "is no longer the active one" : "has lost its majority");
	if (cluster_is_unconfirmed(cluster) && !replica_confirm(cluster->replica, e))
		return false;
	cluster->vouched_at = asked_at;
	return true;
}

static bool look(struct watcher *w, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	int64_t now = clock_steady();
	struct dq_node leader;

	if (!dq_leader(w->dq, &a, &leader, e))
		return false;
	if (w->active)
		return vouch(w, leader, now, e);
	report_leader(w->cluster, leader, NULL);
	if (leader.id != w->cluster->id) {
		w->leading_since = 0;
		return true;
	}
	if (!w->leading_since)
		w->leading_since = now;
	return try_activating(w, leader, e);
}

/* A member that was once active keeps its working copy, which may hold what is now encrypted. */
static void migrate_idle_copy(const struct cluster *cluster)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct err e;

	if (!store_migrate_closed(path_join(&a, cluster->daemon->dir, STORE_FILE), &e) &&
	    e.code != ERR_NOT_FOUND)
		fprintf(stderr, "WARNING %s\n", e.msg);
}

static void *watch(void *cluster)
{
	struct watcher w = { cluster };
	struct err e;

	migrate_idle_copy(cluster);
	w.dq = dq_open(w.cluster->socket, &e);
	while (w.dq && look(&w, &e))
		usleep(WATCH_INTERVAL * 1000);
	node_report_failure(cluster, &e);
	return NULL;
}

bool cluster_can_found(struct err *e)
{
	aio_context_t context = 0;

	if (syscall(SYS_io_setup, 1, &context) != 0)
		return err_set(e, ERR_NOT_SUPPORTED,
			       "a cluster needs Linux's asynchronous I/O, which the controller's "
			       "host refuses (io_setup: %m); see docs/high-availability.md");
	syscall(SYS_io_destroy, context);
	return true;
}

bool node_start(struct cluster *cluster, struct err *e)
{
	struct daemon *daemon = cluster->daemon;
	const char *directory = path_join(&daemon->arena, daemon->dir, RAFT_DIR);
	dqlite_node *node = NULL;
	pthread_t watcher;

	/* Only this process can connect to that socket, so every other goes through TLS. */
	if (dqlite_node_create((dqlite_node_id)cluster->id, daemon->conf.api_addresses.items[0],
			       directory, &node) != 0 ||
	    dqlite_node_set_bind_address(node, "@") != 0 ||
	    dqlite_node_set_connect_func(node, tunnel_connect, cluster) != 0 ||
	    dqlite_node_set_network_latency_ms(node, NETWORK_LATENCY) != 0 ||
	    dqlite_node_set_snapshot_params(node, SNAPSHOT_EVERY, SNAPSHOT_TRAILING) != 0)
		return err_set(e, ERR_INTERNAL, "cannot set up dqlite in %s", directory);
	cluster->socket = dqlite_node_get_bind_address(node);
	if (dqlite_node_start(node) != 0)
		return err_set(e, ERR_INTERNAL, "cannot start dqlite in %s: %s", directory,
			       dqlite_node_errmsg(node));
	return pthread_create(&watcher, NULL, watch, cluster) == 0 ||
	       err_set(e, ERR_INTERNAL, "cannot start a thread");
}
