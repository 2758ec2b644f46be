/* Turns constraints and placement into an allocation. */
#pragma once

#include "cloud/maas/client.h"
#include "cloud/provider.h"

/* Takes a node, under the mark's agent name; or gives NULL. A repeat would take another. */
const json_t *maas_allocate(struct maas *m, const struct instance_request *request, struct err *e);
