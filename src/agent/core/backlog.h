/*
 * What a unit's hooks may have yet to hear of: which relations, which of their relation units, and
 * which secrets. Comparing all of them for each hook would make the work grow with the square of
 * their number, so a comparison is kept, and worked off.
 */
#pragma once

#include "agent/core/wanted.h"

enum unit_news {
	UNIT_DEPARTED,
	UNIT_JOINED,
	UNIT_CHANGED,
	UNIT_NEWS_KINDS,
};

/* One relation. */
struct backlog {
	int64_t id;
	unsigned quiet; /* a bit for each of the resolver's rules that has no work in it */
	struct comparison *relation_units; /* NULL until they are compared */
};

/* Of one unit. Forgetting changes no answer. */
struct backlogs {
	bool listed;
	struct backlog *relations; /* by id: each that is wanted or recorded, and perhaps others */
	size_t count;
	json_t *secrets; /* see secret_hooks.c; may be NULL */
};

/* One relation: as the controller has it, as the hooks know it, or both. */
struct relation_state {
	struct relation_view wanted; /* empty but for its id if it has gone */
	const json_t *recorded;      /* NULL before relation-created */
	struct backlog *backlog;
	bool peer;
	bool ending;
};

/* Fills in the relations, unless that has been done. */
void backlogs_list(struct backlogs *backlogs, const json_t *record, const struct unit_view *view);
/* Drops one that is neither wanted nor recorded. */
void backlogs_drop(struct backlogs *backlogs, struct backlog *backlog);
/* The first such relation unit in string order, or NULL. Only while no hook is owed. */
const char *backlog_first(const struct unit_view *view, const struct relation_state *state,
			  enum unit_news news);
/* After each push. */
void backlogs_follow(struct backlogs *backlogs, const struct unit_view *view);
void backlogs_forget(struct backlogs *backlogs);
