/*
 * Which members of a relation a unit's hooks have yet to hear of. Comparing all of them for each
 * hook would make a large relation cubic, so a comparison is kept, and worked off.
 */
#pragma once

#include "agent/core/wanted.h"
#include "base/idmap.h"

enum member_news {
	MEMBER_DEPARTED,
	MEMBER_JOINED,
	MEMBER_CHANGED,
	MEMBER_NEWS_KINDS,
};

/* Of one unit. Forgetting changes no answer, and must be done when a member document changes. */
struct backlogs {
	struct arena arena;
	struct idmap by_relation;
};

/* One relation: as the controller has it, as the hooks know it, or both. */
struct tie {
	struct relation_view wanted; /* empty but for its id if it has gone */
	const json_t *recorded;      /* NULL before relation-created */
	bool peer;
	bool ending;
};

/* The first such member in string order, or NULL. Only while no hook is owed. */
const char *backlog_first(struct backlogs *backlogs, const struct unit_view *view,
			  const struct tie *tie, enum member_news news);
void backlogs_forget(struct backlogs *backlogs);
