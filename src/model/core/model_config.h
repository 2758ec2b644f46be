/* A model's settings: its own, which start as a copy of the defaults, over the built-in ones. */
#pragma once

#include "cloud/type.h"
#include "store/sql.h"

#define MODEL_CONFIG_MAX (512 * KIB)

/* These belong to the arena. */
json_t *model_config_built_in(struct arena *a, const struct cloud_type *type);
/* For Geas to act on, so it leaves out the defaults of what is not built. */
json_t *model_config(struct txn *tx, const struct row *model);
json_t *model_config_for_agents(struct txn *tx, const struct row *model);
/* {KEY: {value, source}}, where the source is default, controller, region or model. */
json_t *model_config_with_sources(struct txn *tx, const struct row *model);

/* One known setting whose value is text, for a fraction of the cost of them all. */
const char *model_setting(struct txn *tx, int64_t model_id, const char *name);
/* The time before which a setting such as max-action-results-age keeps nothing; or 0. */
int64_t model_setting_cutoff(struct txn *tx, int64_t model_id, const char *name);

/*
 * The values in their keys' types, or NULL. One that is unknown or not built is kept, with a
 * warning.
 */
json_t *model_config_check(struct arena *a, const json_t *values, json_t *warnings, struct err *e);
/* Gives stored values the form that they would get today. An earlier release checked fewer keys. */
void model_config_modernise(struct arena *a, json_t *config);
/* What to store, or NULL if it is too large. `before` is what it replaces, or NULL. */
const char *model_config_text(struct arena *a, const json_t *config, const char *before,
			      struct err *e);

/* For a new model, which takes `values` over its defaults. */
MUST_USE bool model_config_begin(struct txn *tx, const struct row *model, const json_t *values,
				 json_t *warnings, struct err *e);
/* Null resets a key. */
MUST_USE bool model_config_set(struct txn *tx, const struct row *model, const json_t *values,
			       json_t *warnings, struct err *e);
