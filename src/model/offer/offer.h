/* Offers: endpoints of an application that other models may relate to. */
#pragma once

#include "model/core/removal.h"

#define KIND_OFFER "offer"
/* For the fan_out of a trigger. */
#define OFFERS_OF_APPLICATION "SELECT id FROM offer WHERE application_id = ?"

const struct row *offer_get(struct txn *tx, int64_t id);
const struct row *offer_lookup(struct txn *tx, int64_t model_id, const char *name);
const struct row *offer_with_uuid(struct txn *tx, const char *uuid);
struct rows offers_of(struct txn *tx, int64_t application_id);
struct rows offers_in_model(struct txn *tx, int64_t model_id); /* by name */
/* OWNER/MODEL.OFFER */
const char *offer_url(struct txn *tx, const struct row *offer);
/* Rows of `endpoint`, by name. */
struct rows offer_endpoints(struct txn *tx, const struct row *offer);
/* Its relations, as remote_relation_get gives them. Dying ones too. */
struct rows offer_relations(struct txn *tx, const struct row *offer);

struct offer_request {
	const char *name; /* NULL: the application's */
	struct strings endpoints;
	const char *description; /* NULL: the charm's */
	const struct row *owner;
};

/* A repeat updates it, but cannot drop an endpoint that is in use. */
const struct row *offer_put(struct txn *tx, const struct row *application,
			    const struct offer_request *request, struct err *e);
/* Refused while it has relations, unless that is forced. The offer goes at once, before them. */
MUST_USE bool offer_remove(struct txn *tx, const struct row *offer,
			   const struct removal_request *request, struct err *e);
/* The same, where nothing may refuse. */
void offer_condemn(struct txn *tx, const struct row *offer, const struct removal_request *request);
/* Refuses while any of the application's offers has a relation. */
MUST_USE bool offers_check_unused(struct txn *tx, const struct row *application, struct err *e);
/* `status` is the row that its application shows, or NULL. */
void offer_set_status(struct txn *tx, const struct row *offer, const struct row *status);
