/* How offers and saas are shown. JSON is a new reference. */
#pragma once

#include "api/rpc/call.h"

/* What any reader of the offer may see. Its `users` are only the reader, unless that is an admin.
 */
json_t *view_offer(struct txn *tx, const struct row *offer, const struct row *reader);
/* Adds its application and charm, and its connections. They are empty unless it is for an admin. */
void view_offer_use(struct txn *tx, const struct row *offer, bool for_admin, json_t *into);
/* Adds `total-connected-count` and `active-connected-count`. */
void view_offer_counts(struct txn *tx, const struct row *offer, json_t *into);

/* As FullStatus has them. */
json_t *view_offer_status(struct txn *tx, const struct row *offer);
json_t *view_saas(struct txn *tx, const struct row *saas);
/* Juju's DetailedStatus. A `half` is as remote_relation_get gives it. */
json_t *view_saas_status(struct txn *tx, const struct row *saas);
json_t *view_half_status(struct txn *tx, const struct row *half);
