/*
 * A client of the dqlite node in this process, for which libdqlite has none. Calls block, and a
 * connection is for one thread at a time. Never send RETURNING: it aborts dqlite 1.11.
 */
#pragma once

#include "base/err.h"
#include "base/str.h"

struct dq;

/* `socket` is the node's bind address. The first gives a blocking descriptor, or -1. */
int dq_connect(const char *socket, struct err *e);
struct dq *dq_open(const char *socket, struct err *e);
/* Takes NULL. */
void dq_close(struct dq *dq);

/* Raft. Only the leader takes the changes. */

struct dq_node {
	int64_t id;
	const char *address;
	bool votes;
};

struct dq_nodes {
	struct dq_node *items;
	size_t count;
};

/* An id of 0 if none is known. */
MUST_USE bool dq_leader(struct dq *dq, struct arena *a, struct dq_node *leader, struct err *e);
MUST_USE bool dq_list(struct dq *dq, struct arena *a, struct dq_nodes *nodes, struct err *e);
/* Without a vote. */
MUST_USE bool dq_add(struct dq *dq, int64_t id, const char *address, struct err *e);
/* Returns once the node has caught up. */
MUST_USE bool dq_promote(struct dq *dq, int64_t id, struct err *e);
MUST_USE bool dq_remove(struct dq *dq, int64_t id, struct err *e);
MUST_USE bool dq_transfer(struct dq *dq, int64_t id, struct err *e);

/* SQL, on the leader. Every argument and every column is text. */

#define DQ_MOST_ARGUMENTS 255

MUST_USE bool dq_use(struct dq *dq, const char *database, struct err *e);
/* `matched` may be NULL. */
MUST_USE bool dq_exec(struct dq *dq, const char *sql, struct strings arguments, int64_t *matched,
		      struct err *e);

/* The columns are borrowed. After a failure the connection cannot be used again. */
typedef bool dq_row_reader(void *context, const char *const *columns, struct err *e);
/* With no reader the rows are dropped, and may have numbers. */
MUST_USE bool dq_query(struct dq *dq, const char *sql, dq_row_reader *reader, void *context,
		       struct err *e);
