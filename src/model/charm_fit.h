/* Whether a charm can serve an application, and the endpoints and peer relations that it brings. */
#pragma once

#include "store/sql.h"

/* Refuses a Kubernetes charm, and unless forced one that assumes what we lack or asks too much of
 * LXD. */
MUST_USE bool charm_check_runs(struct arena *a, const struct row *model, const struct row *charm,
			       bool force, struct err *e);
/* Refuses a charm that lacks an endpoint of an alive relation. */
MUST_USE bool charm_check_relations(struct txn *tx, const struct row *application,
				    const struct row *charm, struct err *e);

/* Gives the application the charm's endpoints and peer relations, beside those that it has. */
void application_add_endpoints(struct txn *tx, const struct row *application,
			       const struct row *charm);
/* Removes the other endpoints, with their relations. */
void application_drop_other_endpoints(struct txn *tx, const struct row *application,
				      const struct row *charm);
