/* Waits for a project's files to be saved, as editors and version control really write them. */
#pragma once

#include "base/json.h"
#include "spec/charm/ignore.h"

/* What editors and Python's tools leave beside the files, as lines of .jujuignore. */
extern const char project_litter[];

struct saves {
	const char *directory;
	int fd;             /* of inotify */
	struct arena arena; /* lasts as long as `fd` */
	struct charm_ignore ignore;
	json_t *watched; /* a watch's number: its directory, as a prefix of paths in the charm */
};

/* NULL on failure. The arena closes it. */
struct saves *saves_watch(struct arena *a, const char *directory, struct err *e);

/*
 * Call it when `fd` is readable. It returns once the writing has ended, and says whether any of it
 * may have changed the charm.
 */
MUST_USE bool saves_take(struct saves *saves, bool *saved, struct err *e);
