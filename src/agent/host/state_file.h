/*
 * A unit's state on disk: one file, and a journal of amendments to it. The journal's first line is
 * the SHA-256 of the file that it amends, and each further line is one amendment.
 */
#pragma once

#include "base/json.h"

/* These are agent_host's load_state, save_state and amend_state. */
MUST_USE bool state_file_load(void *unused, struct arena *a, const char *unit, json_t **state,
			      struct err *e);
MUST_USE bool state_file_save(void *unused, const char *unit, const json_t *state, struct err *e);
MUST_USE bool state_file_amend(void *unused, const char *unit, const json_t *amendment);
