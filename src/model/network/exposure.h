/*
 * Who should be able to reach an application's open ports. Its `exposed` column holds
 * {ENDPOINT: {expose-to-spaces?, expose-to-cidrs?}}, where the endpoint "" stands for all of them.
 */
#pragma once

#include "store/sql.h"

static inline bool is_exposed(const struct row *application)
{
	return !row_is(application, "exposed", "{}");
}

/* Replaces the settings of the endpoints given. None means all of them, to everyone. */
MUST_USE bool exposure_merge(struct txn *tx, const struct row *application, const json_t *endpoints,
			     struct err *e);
/* Drops the settings of the endpoints that the first charm has, and the second lacks. */
void exposure_drop_lost(struct txn *tx, const struct row *application, const struct row *from,
			const struct row *to);
/* Its `exposed` with a space's new name, or for NULL without it. NULL if it lacks the space. */
json_t *exposure_renamed(struct arena *a, const struct row *application, const char *from,
			 const char *to);
/* Drops the settings of the endpoints named; with none, of all. */
MUST_USE bool exposure_remove(struct txn *tx, const struct row *application,
			      struct strings endpoints, struct err *e);
