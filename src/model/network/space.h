/* A model's spaces. Each subnet is in one, which at first is alpha. */
#pragma once

#include "spec/network.h"
#include "store/sql.h"

#define DEFAULT_SPACE_KEY "default-space"

/* These give its row, or NULL. */
const struct row *space_get(struct txn *tx, int64_t id);
const struct row *space_lookup(struct txn *tx, int64_t model_id, const char *name);
const struct row *space_alpha(struct txn *tx, int64_t model_id);
/* For a command. It says why it gives NULL, and waits while the cloud is listing its subnets. */
const struct row *space_find(struct txn *tx, int64_t model_id, const char *name, struct err *e);

static inline bool space_is_alpha(const struct row *space)
{
	return row_int(space, "number") == 0;
}

/* With its subnets. All of it belongs to `a`. */
struct space space_describe(struct txn *tx, struct arena *a, const struct row *space);

/* Gives a new model its alpha. */
void spaces_begin(struct txn *tx, int64_t model_id);
/* The name must be valid, and free. */
const struct row *space_insert(struct txn *tx, int64_t model_id, const char *name,
			       const char *provider_id);
