/* Going back: a change to a charm with other stores, endpoints and resources must leave no trace.
 */
#pragma once

#include "sim.h"

/* The model's rows, and whether they must come back. */
struct undoing {
	struct strings before;
	bool exact; /* nothing else has changed the model since */
	bool kept;  /* storage may hold data, so the user must remove it */
};

/* In a settled model: makes such a change under faults, and takes it back. */
struct undoing user_change_and_go_back(struct sim *sim, struct arena *a);
/* Once the model has settled again. */
void check_undone(struct sim *sim, struct arena *a, const struct undoing *undoing);
/* Every application has its charm's stores and endpoints, and no others. */
void check_parts_follow_charms(struct sim *sim, struct arena *a);
