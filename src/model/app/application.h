/* Applications: finding, deploying and scaling them. */
#pragma once

#include "model/app/edition.h"
#include "model/core/entity.h"
#include "spec/charm/charm.h"

/* Its row, with `charm_id`, `charm_url`, `charm_name`, `charm_version` and `channel`; or NULL. */
const struct row *application_get(struct txn *tx, int64_t id);
const struct row *application_lookup(struct txn *tx, int64_t model_id, const char *name);
/* These say why they give NULL. */
const struct row *application_find(struct txn *tx, int64_t model_id, const char *name,
				   struct err *e);
const struct row *application_find_alive(struct txn *tx, int64_t model_id, const char *name,
					 struct err *e);
bool application_ever_existed(struct txn *tx, int64_t model_id, const char *name);

struct rows application_endpoints(struct txn *tx, int64_t application_id);

struct new_units {
	int64_t count;
	const json_t *placements; /* in the API's form, one for each of the first units */
	struct strings storage;   /* that exists, for a single unit */
	bool are_first;           /* they come with the application */
};

struct deployment {
	const char *name; /* NULL: the charm's */
	const char *charm_url;
	const char *channel; /* of a hub's charm */
	json_t *resources;   /* as an edition has them; may be NULL */
	const char *base;    /* see model/app/application_base.h */
	const json_t *constraints;
	const json_t *placements; /* of its first units, for its architecture; may be NULL */
	const json_t *storage;    /* directives by store; may be NULL */
	const json_t *bindings;   /* {ENDPOINT: SPACE}; may be NULL */
	struct config_change config;
	const char *author;
	bool force; /* on a base that the charm does not list */
};

/* Without units. Waits for a dying namesake. `warnings` gets texts for the user. */
const struct row *application_add(struct txn *tx, const struct row *model,
				  const struct deployment *deployment, json_t *warnings,
				  struct err *e);
/* Each with its machine and its subordinates. `names` gets the principals' names. */
MUST_USE bool application_add_units(struct txn *tx, const struct row *model,
				    const struct row *application, struct new_units units,
				    struct strings *names, struct err *e);
/* That of its new machines, which never changes. A subordinate has the model's. */
const char *application_architecture(struct txn *tx, const struct row *application);
MUST_USE bool application_set_constraints(struct txn *tx, const struct row *application,
					  const json_t *constraints, struct err *e);

/*
 * The last step of a removal, once only its peer relations are left. Their data and its past
 * configs go a slice at a time. True once it has gone.
 */
bool application_delete_some(struct txn *tx, const struct row *application);
