/* Juju's FullStatus. */
#pragma once

#include "api/selection.h"

void full_status_describe(const struct call *c, const struct selection *selection, json_t *into);
