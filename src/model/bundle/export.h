/* A model as a bundle, in Juju's layout. */
#pragma once

#include "store/sql.h"

struct export_options {
	bool with_defaults; /* of the charms' options */
	bool with_series;   /* beside each base */
	bool for_diff; /* every machine, each with its own base, and even with no application */
	const struct row *reader;
	const json_t *configs; /* some that were read ahead, by their edition's id; or NULL */
};

/* NULL on failure. */
json_t *bundle_export(struct txn *tx, const struct row *model, struct export_options options,
		      struct err *e);
/* That as YAML, followed by an overlay if one is needed. */
const char *bundle_export_text(struct arena *a, const json_t *exported);
