/*
 * Remote applications: a saas stands for an offer, in a model that consumes it; a consumer stands
 * for an application that is related to an offer, in the model that offers. Both are rows of
 * `application`, which application_get reads, but application_lookup does not find.
 */
#pragma once

#include "model/core/entity.h"

#define REMOTE_SAAS "saas"
#define REMOTE_CONSUMER "consumer"

static inline bool is_remote(const struct row *application)
{
	return row_text(application, "remote") != NULL;
}

struct remote_endpoint {
	const char *name, *role, *interface;
	int64_t limit;
};

/* From a row of `endpoint`. */
static inline struct remote_endpoint remote_endpoint_of(const struct row *endpoint)
{
	return (struct remote_endpoint){ row_text(endpoint, "name"), row_text(endpoint, "role"),
					 row_text(endpoint, "interface"),
					 row_int(endpoint, "max_relations") };
}

/* An application of the model's own, or a remote one. */
const struct row *any_application_lookup(struct txn *tx, int64_t model_id, const char *name);
/* `kind` is REMOTE_SAAS or REMOTE_CONSUMER. The name must be free. */
const struct row *remote_application_add(struct txn *tx, int64_t model_id, const char *name,
					 const char *kind);
/* Checks it, since another controller may have sent it. Gives its row of `endpoint`. */
const struct row *remote_application_put_endpoint(struct txn *tx, const struct row *application,
						  struct remote_endpoint endpoint, struct err *e);
/* A consumer goes with its last relation. */
void remote_application_drop_if_unused(struct txn *tx, int64_t id);
