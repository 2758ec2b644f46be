/* A model's settings: its own, which start as a copy of the defaults, over the built-in ones. */
#pragma once

#include "store/sql.h"

#define MODEL_CONFIG_MAX (4 * MIB)

/* These belong to the arena. */
json_t *model_config_built_in(struct arena *a);
json_t *model_config(struct txn *tx, const struct row *model);
json_t *model_config_for_agents(struct txn *tx, const struct row *model);
/* {KEY: {value, source}}, where the source is default, controller, region or model. */
json_t *model_config_with_sources(struct txn *tx, const struct row *model);

/* The values in their keys' types, or NULL. An unknown key is kept, with a warning. */
json_t *model_config_check(struct arena *a, const json_t *values, json_t *warnings, struct err *e);

MUST_USE bool model_config_set(struct txn *tx, const struct row *model, const json_t *values,
			       json_t *warnings, struct err *e);
MUST_USE bool model_config_reset(struct txn *tx, const struct row *model, struct strings names,
				 struct err *e);
