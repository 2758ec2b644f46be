/* Offers that a model consumes. */
#pragma once

#include "model/core/removal.h"
#include "model/offer/remote_application.h"

/* Its row of `saas`, with the `name`, `life` and `force_at` of its application; or NULL. */
const struct row *saas_get(struct txn *tx, int64_t id);
const struct row *saas_lookup(struct txn *tx, int64_t model_id, const char *name);
struct rows saas_list(struct txn *tx, int64_t model_id); /* by name */

static inline bool saas_is_external(const struct row *saas)
{
	return row_text(saas, "controller_uuid") != NULL;
}

struct other_controller {
	const char *uuid, *alias, *ca_cert;
	struct strings addresses;
	const char *macaroon; /* encrypted */
};

struct saas_request {
	const char *name, *url, *offer_uuid;
	const struct row *user; /* whose access it uses */

	/* NULL for an offer of this controller's, whose own records then give the rest. */
	const struct other_controller *controller;
	const char *model_uuid;
	const struct remote_endpoint *endpoints;
	size_t endpoint_count;
};

/* Consuming the same offer again brings it up to date. Waits for a dying namesake. */
const struct row *saas_add(struct txn *tx, const struct row *model,
			   const struct saas_request *request, struct err *e);
MUST_USE bool saas_remove(struct txn *tx, int64_t model_id, const char *name,
			  const struct removal_request *request, struct err *e);

#define SAAS_TERMINATED "terminated"
#define SAAS_DENIED "permission denied: its user may no longer consume the offer"

/* Only another controller can tell that of its own offers. */
bool saas_has_lost_access(struct txn *tx, const struct row *saas);

struct saas_status {
	const char *status, *message;
	int64_t since;
};

/* "terminated" once its offer has gone, and "error" while its user may not consume that. */
struct saas_status saas_status(struct txn *tx, const struct row *saas);
/* What another controller says. "terminated" ends its relations, and they then wait for nobody. */
void saas_set_status(struct txn *tx, const struct row *saas, const char *status,
		     const char *message);
