/* A model's target state, as a bundle. */
#pragma once

#include "store/sql.h"

/* YAML, with a second document for what only an overlay may hold. NULL for an empty model. */
const char *bundle_export(struct txn *tx, const struct row *model, bool with_defaults,
			  struct err *e);
