/* Relations between applications. */
#pragma once

#include "model/core/entity.h"
#include "proto/messages.h"

ENUM_COLUMN(relation_role, "role");
ENUM_COLUMN(relation_scope, "scope");
ENUM_COLUMN(relation_unit_state, "state");

/* "web" or "web:website", taken apart. */
struct endpoint_name {
	const char *application;
	const char *endpoint; /* or NULL */
};

MUST_USE bool endpoint_names_parse(struct arena *a, struct strings texts,
				   struct endpoint_name names[2], struct err *e);

const char *endpoint_names_format(struct arena *a, const struct endpoint_name names[2]);

const struct row *relation_get(struct txn *tx, int64_t id);
const struct row *relation_lookup(struct txn *tx, int64_t model_id, int64_t number);
struct rows relations_of(struct txn *tx, int64_t application_id);
/* Requirer first. Each has the name of its `application`, and whether that is `subordinate` or
 * `remote`. */
struct rows relation_ends(struct txn *tx, int64_t relation_id);

/* The relations that the names could mean, dying ones too. */
struct rows relations_between(struct txn *tx, int64_t model_id,
			      const struct endpoint_name names[2]);
bool relation_ever_existed(struct txn *tx, int64_t model_id, const struct endpoint_name names[2]);

static inline bool has_container_scope(const struct row *relation_or_endpoint)
{
	return relation_scope_of(relation_or_endpoint) == SCOPE_CONTAINER;
}

/*
 * Infers missing endpoints, and adds the subordinates that follow. Waits for a dying namesake.
 * `via` is only for a relation to a saas: the subnets that our connections to it come from.
 */
const struct row *relation_add(struct txn *tx, const struct row *model,
			       const struct endpoint_name names[2], struct strings via,
			       struct err *e);
/* One for each peer endpoint that has none. */
void relation_add_peers(struct txn *tx, const struct row *application);

/* The last step of a removal. */
void relation_delete(struct txn *tx, const struct row *relation);
