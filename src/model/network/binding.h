/*
 * The spaces that an application's endpoints and extra bindings are bound to. An edition has them
 * as {ENDPOINT: a space's number}. It leaves out an endpoint that is bound as the default, "", is,
 * and that default if it is alpha.
 */
#pragma once

#include "model/network/space.h"

struct edition;
struct edition_move;

/* The row of its space. The endpoint "" is the default, which any that the charm lacks has too. */
const struct row *binding_space(struct txn *tx, const struct row *application,
				const char *endpoint);
/* {ENDPOINT: SPACE} for "" and for all that its charm has. It belongs to the arena. */
json_t *bindings_of(struct txn *tx, const struct row *application);
/* Those that are not to alpha, which demands nothing. Each has an `endpoint` and a `space`. */
struct rows bindings_that_demand(struct txn *tx, int64_t application_id);
bool bindings_use_alpha(struct txn *tx, const struct row *application);
/* What an edition's row holds, with the names of those spaces that still exist. */
json_t *bindings_by_name(struct txn *tx, int64_t model_id, const json_t *numbers);

/*
 * These take {ENDPOINT: SPACE}, or NULL. After the first, an endpoint that is not named is bound as
 * "" is, and that to the model's default-space. After the second it is bound as it was.
 */
MUST_USE bool edition_bind_afresh(struct txn *tx, int64_t model_id, struct edition *draft,
				  const json_t *wanted, struct err *e);
MUST_USE bool edition_rebind(struct txn *tx, int64_t model_id, struct edition *draft,
			     const json_t *wanted, struct err *e);
/* For a draft whose charm has changed. */
void edition_drop_lost_bindings(struct txn *tx, struct edition *draft);

/* Refuses a move that binds an endpoint to a space that one of the units' machines is not in. */
MUST_USE bool bindings_check_machines(struct txn *tx, const struct edition_move *move,
				      struct err *e);
/* Refuses a binding to a space that the application's constraints, or its model's, exclude. */
MUST_USE bool bindings_check_constraints(struct txn *tx, const struct row *application,
					 struct err *e);
/* A part of an edition: see model/app/edition_parts.h. */
MUST_USE bool bindings_follow_edition(struct txn *tx, const struct edition_move *move,
				      struct err *e);
