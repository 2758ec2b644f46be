/*
 * A controller as one member of a cluster; docs/high-availability.md has the whole picture.
 *
 * A member starts as a standby, which runs a dqlite node and relays its clients. If dqlite makes
 * that node its leader, the member loads the store and becomes active. It never goes back: once
 * deposed it exits, which ends its cloud calls too, and its supervisor starts a new standby.
 */
#pragma once

#include "controller/process/state.h"

/* Every request goes through these, which pass it on to daemon_routes or to the active member. */
extern const struct route front_routes[];
/* What members ask of each other. */
extern const struct route member_routes[];

/* For a controller whose configuration names a cluster. Sets the daemon's `cluster`. */
MUST_USE bool cluster_start(struct daemon *daemon, struct err *e);
/* Whether dqlite can run here. A controller that founds a cluster cannot start without it. */
MUST_USE bool cluster_can_found(struct err *e);
/* Serves engine_host.nodes_changed. A single controller restarts, to found the cluster. */
void cluster_follow(struct daemon *daemon, json_t *plan);
/* Stops the loop, for the process to start again. Clients are told the reason. */
void cluster_step_down(struct daemon *daemon, const struct err *why);

/* The rest take NULL, for a single controller. */

/* Before a turn's commit, and after it: the log lines that are held go with it, then to files. */
void cluster_store_lines(struct cluster *cluster);
void cluster_write_lines(struct cluster *cluster);
/* The process is about to exit, so nothing is to wait for another member. */
void cluster_leave(struct cluster *cluster);
/* Whether it may have been deposed without knowing, because it was frozen. */
bool cluster_is_unconfirmed(const struct cluster *cluster);
/* On any thread: proves that it has not been. After a failure it steps down. */
MUST_USE bool cluster_confirm(struct cluster *cluster, struct err *e);
/* On a worker: returns once a majority has DIRECTORY/NAME. */
MUST_USE bool cluster_spread(struct cluster *cluster, const char *directory, const char *name,
			     struct err *e);
/* On a worker, for a stored backup: fetches it if any member has it; deletes the others' copies. */
void cluster_gather_backup(struct cluster *cluster, const char *name);
void cluster_discard_backup(struct cluster *cluster, const char *name);
/* Fails if a file that the model records has not reached this member yet. */
MUST_USE bool cluster_check_files(const struct cluster *cluster, struct err *e);
