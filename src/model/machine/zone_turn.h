/*
 * A cohort is spread over zones: an application's machines, or those of no application that have
 * the same constraints. This records who came and went, in order, for cloud/zones.h.
 */
#pragma once

#include "cloud/provider.h"
#include "store/sql.h"

/* For a new machine that its cloud may put anywhere. `application` may be NULL. */
void zone_turn_take(struct txn *tx, const struct row *machine, const struct row *application);
/* Its instance has been made. */
void zone_turn_settle(struct txn *tx, int64_t machine_id, const char *hardware);

/* An earlier fellow that is being made, in a zone that only its cloud can tell; or NULL. */
const struct row *zone_turn_awaited(struct txn *tx, int64_t machine_id);
/* Its cohort's, up to its own. None if it has taken no turn. They belong to `a`. */
struct zone_turns zone_turns_of(struct txn *tx, struct arena *a, int64_t machine_id);
