/* Editions: what an application runs, as one value that never changes. Units point at one. */
#pragma once

#include "store/sql.h"

#define EDITION_HISTORY_LENGTH 20
#define APPLICATION_CONFIG_MAX (4 * MIB)

struct edition {
	int64_t charm_id;
	const char *channel; /* of a hub's charm */
	json_t *resources;   /* {NAME: ID}; see model/app/resource.h */
	json_t *config;      /* only what was set */
	json_t *storage;     /* {STORE: {pool, size, count}}; see model/storage/directive.h */
	json_t *bindings;    /* see model/network/binding.h */
	bool trust;
	const char *author;
	int64_t recalled; /* the id of the earlier edition that this is a copy of, or 0 */
};

/* What users sent, in the order that it is applied. Any part may be absent. */
struct config_change {
	const char *yaml;
	const json_t *values; /* typed; null resets */
	const json_t *texts;
	struct strings reset;
};

/* The first has every column but `config`, which may have megabytes. The second has only that. */
const struct row *edition_get(struct txn *tx, int64_t id);
const struct row *edition_get_config(struct txn *tx, int64_t id);
/* That of the edition that it points at. */
const struct row *charm_in_use(struct txn *tx, const struct row *unit_or_application);
/* A stored one, whose config the caller has read already. */
struct edition edition_with_config(struct txn *tx, int64_t id, json_t *config);
/* A copy of the application's current edition, to change and then adopt. */
struct edition edition_draft(struct txn *tx, const struct row *application, const char *author);
MUST_USE bool edition_configure(struct txn *tx, struct edition *draft, const char *application,
				const struct config_change *change, struct err *e);
/* Gives the id of a new edition, or of the current one if the draft equals it. */
MUST_USE bool edition_store(struct txn *tx, const struct row *application,
			    const struct edition *draft, int64_t *id, struct err *e);
/* Points the application and all its units at it. See model/app/refresh.h for the checks. */
void edition_move_all(struct txn *tx, int64_t application_id, int64_t id);
