/* The flags that say which machines a command wants. Results belong to the arena. */
#pragma once

#include "cli/command.h"

/* Words or uses of --constraints, as one set in the API's form. NULL on failure. */
json_t *constraints_from_args(struct arena *a, struct strings words, struct err *e);

/* --base, or the deprecated --series. With neither, *result is NULL. */
MUST_USE bool base_from_args(struct invocation *in, const char *base, const char *series,
			     const char **result, struct err *e);

/*
 * Checks -n, and gives the list of --to in the API's form: at most one entry for each unit. `to`
 * may be NULL. NULL on failure.
 */
json_t *placements_from_args(struct invocation *in, int64_t units, const char *to, struct err *e);
