/* The spaces that an application's endpoints and extra bindings are bound to. */
#pragma once

#include "model/network/space.h"

/* The row of its space. The endpoint "" is the default, which any that the charm lacks has too. */
const struct row *binding_space(struct txn *tx, const struct row *application,
				const char *endpoint);
/* {ENDPOINT: SPACE} for "" and for all that its charm has. It belongs to the arena. */
json_t *bindings_of(struct txn *tx, const struct row *application);
