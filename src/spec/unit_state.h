/* What a charm keeps with state-set: an object of strings, within Juju's limits. */
#pragma once

#include "base/json.h"

#define UNIT_STATE_KEY_MAX 256
#define UNIT_STATE_VALUE_MAX (64 * KIB)
#define UNIT_STATE_MAX (2 * MIB)

MUST_USE bool unit_state_check(const json_t *state, struct err *e);
