/* The entities that the AllWatcher reports, in Juju's form. */
#pragma once

#include "api/rpc/call.h"
#include "store/feed.h"

#define WATCHED_OFFER "applicationOffer"

struct watched_kind {
	const char *name;  /* on the wire */
	const char *table; /* whose rows they are */
	const char *select_one;
	const char *select_of_model;
	/* `c` has the entity's model. The row may have been deleted, and its relatives too. */
	void (*describe)(const struct call *c, const struct row *row, json_t *into);
	const struct trigger *triggers;
	/* Takes the id of a machine whose agent came or went. May be NULL. */
	const char *select_on_machine;
	/* Whether clients are not to hear of the row. May be NULL. */
	bool (*hides)(const struct row *row);
	/* The `id` and `model_id` of those that another model's change concerns. May be NULL. */
	struct rows (*elsewhere)(struct txn *tx, const struct change *change);
};

/* What holds others comes first. Ends with a zero row. */
extern const struct watched_kind watched_kinds[];

/* [KIND, "change" or "remove", ENTITY]. A new reference. */
json_t *watched_delta(const struct call *c, const struct watched_kind *kind, const struct row *row,
		      bool removed);
