/*
 * The relations that other controllers have registered. A registration outlasts its relation, and
 * goes with the offer. So an ended relation stays ended, while one that a backup lacks comes back.
 */
#pragma once

#include "model/offer/remote_relation.h"

/* For each user of an offer. The oldest that have ended make room. */
#define REGISTRATIONS_MAX 10000

/* With its offer's `offer_uuid`; or NULL. */
const struct row *registration_with_token(struct txn *tx, int64_t model_id, const char *token);

/*
 * Ends the relations that the request shows its consumer to have given up: those between the same
 * endpoints, or of an earlier saas. True if there were any.
 */
bool registration_supersede(struct txn *tx, const struct registration_request *r);
MUST_USE bool registration_add(struct txn *tx, const struct registration_request *r, struct err *e);
