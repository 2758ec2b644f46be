/*
 * The config that a new model starts with: its region's, over its cloud's. Each is what was set
 * here, over what the cloud's definition says. Models that exist keep their values.
 */
#pragma once

#include "cloud/type.h"
#include "store/sql.h"

/* One level: the region "" is the cloud's own. In the arena. */
json_t *model_defaults_at(struct txn *tx, int64_t cloud_id, const char *region);
/* Below both: where a type of cloud departs from the table of settings. */
json_t *model_defaults_of_type(struct arena *a, const struct cloud_type *type);
/* All three, for a model's row. */
json_t *model_defaults_for(struct txn *tx, const struct row *model);

/* Null resets a key. `warnings` gets texts for the user. */
MUST_USE bool model_defaults_set(struct txn *tx, const struct row *cloud, const char *region,
				 const json_t *values, json_t *warnings, struct err *e);
