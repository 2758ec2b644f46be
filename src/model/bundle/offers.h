/* A bundle's `offers` and `saas`. */
#pragma once

#include "model/bundle/apply.h"

/* Tests a row of `relation`. One to an offer belongs to the bundle of the model that consumes. */
#define IS_IN_BUNDLES                                   \
	"life = 'alive' AND NOT is_peer AND NOT EXISTS" \
	" (SELECT 1 FROM remote_relation WHERE remote_relation.id = relation.id AND offered)"

/* After its applications. The caller has consumed its saas already, since that needs macaroons. */
MUST_USE bool bundle_apply_offers(struct txn *tx, const struct row *model,
				  const struct bundle_request *request, struct err *e);

/* These belong to the arena. */
json_t *bundle_export_saas(struct txn *tx, int64_t model_id);
/* Those that the reader may see; with an `acl` where the reader is an admin. */
json_t *bundle_export_offers(struct txn *tx, const struct row *application,
			     const struct row *reader);
