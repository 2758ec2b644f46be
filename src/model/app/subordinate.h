/*
 * Subordinate units. The command that calls for them makes them, in the order of their principals,
 * so their numbers do not depend on which agent is quickest.
 */
#pragma once

#include "model/relation/endpoint.h"

/* For a new principal, and for a new relation. */
void subordinates_add_to(struct txn *tx, const struct row *principal);
void subordinates_add_for(struct txn *tx, const struct pairing *pairing);

/* The alive subordinates that only this relation, now dying, kept beside their principals. */
struct rows subordinates_orphaned_by(struct txn *tx, const struct row *relation);

MUST_USE bool subordinate_check_base(struct txn *tx, const struct row *model,
				     const struct pairing *pairing, struct err *e);
/* The principal's machines must be in the spaces that the subordinate is bound to. */
MUST_USE bool subordinate_require_spaces(struct txn *tx, const struct pairing *pairing,
					 struct err *e);
/* ERR_WAIT while a new subordinate would be installed beside a dying one of its application. */
MUST_USE bool subordinates_await_earlier(struct txn *tx, const struct pairing *pairing,
					 struct err *e);

/* The ids of the applications that an alive, container-scoped relation ties to this one. */
struct rows applications_attached_to(struct txn *tx, int64_t application_id);
