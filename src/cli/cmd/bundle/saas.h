/* A bundle's `saas`, which the client resolves, since only it is known to other controllers. */
#pragma once

#include "cli/client/session.h"

/* Adds to `items` one of Application.Consume's for each that the model does not have as it is. */
MUST_USE bool bundle_resolve_saas(struct session *s, const json_t *bundle, json_t *items,
				  struct err *e);
