/*
 * A store's rows in dqlite. The active controller works on an ordinary SQLite copy, which needs no
 * syncs; each commit sends the rows that it changed to dqlite first, on condition that no other
 * controller has claimed a later epoch. Calls block, and are safe on any thread.
 */
#pragma once

#include "base/arena.h"
#include "store/store.h"

struct replica;

/* On dqlite's leader. `socket` is that node's bind address. */
struct replica *replica_open(const char *socket, struct err *e);
/* Takes NULL. Close its store first. */
void replica_close(struct replica *replica);

/* The version of the controller that was last active; NULL if the cluster has no rows yet. */
const char *replica_version(const struct replica *replica);

/*
 * Claims the next epoch, and gives the working copy at `path`, migrated. A cluster that has no rows
 * takes those of the database that is there; otherwise that is replaced.
 */
struct store *replica_activate(struct replica *replica, const char *path, const char *version,
			       struct err *e);

/* Proves, by a write that a majority accepts, that the epoch is still ours. */
MUST_USE bool replica_confirm(struct replica *replica, struct err *e);
