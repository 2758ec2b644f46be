/* Which two endpoints a user means to relate. */
#pragma once

#include "model/relation/relation.h"

struct side {
	const struct row *application;
	const struct row *endpoint;
};

struct pairing {
	struct side sides[2]; /* requirer, then provider */
};

MUST_USE bool pairing_infer(struct txn *tx, int64_t model_id, const struct endpoint_name names[2],
			    struct pairing *pairing, struct err *e);
/* Refused unless the two fit. */
MUST_USE bool pairing_of(struct side one, struct side other, struct pairing *pairing,
			 struct err *e);
const struct row *endpoint_find(struct txn *tx, const struct row *application, const char *name,
				struct err *e);
bool pairing_has_container_scope(const struct pairing *pairing);

/* The relation's id, or 0. An export lists first the application that was `named_first`. */
int64_t relation_add_pairing(struct txn *tx, const struct row *model, const struct pairing *pairing,
			     const char *named_first, struct err *e);

const char *side_name(struct arena *a, const struct side *side);          /* web:website */
const char *pairing_name(struct arena *a, const struct pairing *pairing); /* Juju's key */
