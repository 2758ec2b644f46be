/* The change feed: which rows really changed. Equal writes and undone ones never appear. */
#pragma once

#include "store/sql.h"

struct change {
	const char *table;
	int64_t rowid;
	const struct row *before; /* NULL for an insert */
	const struct row *after;  /* NULL for a delete */
};

struct changes {
	struct change *items;
	size_t count;
};

/*
 * The net changes since the last call, one for each row, in the order of their first write. They
 * belong to the arena. Call it outside any savepoint.
 */
struct changes feed_take(struct store *store, struct arena *a);
/* The same since a savepoint that is still open. The feed stays as it is. */
struct changes feed_since(struct txn *tx, struct savepoint savepoint);

/* The row as it is now or, if it was deleted, as it last was. */
static inline const struct row *change_row(const struct change *change)
{
	return change->after ? change->after : change->before;
}

/* The model that the row belongs to, or is; 0 for one of the controller's own. */
int64_t change_model_id(const struct change *change);

/* Turns a change into the ids of what it concerns. Tables of these end with a zero row. */
struct trigger {
	const char *table;
	/* The column that holds the id, before the change and after it. */
	const char *key;
	/* An update counts only if one of these, separated by spaces, changed. NULL: any. */
	const char *columns;
	/* Only rows whose `kind` column has this value. */
	const char *kind;
	/* A query that takes the id and gives others in its place, in a column named id. */
	const char *fan_out;
};

typedef void trigger_target(void *context, int64_t id);

void triggers_fire(struct txn *tx, const struct trigger *triggers, const struct change *change,
		   trigger_target *target, void *context);
