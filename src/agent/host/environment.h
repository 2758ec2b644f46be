/* The variables of a hook or command. Nothing is inherited from the agent. */
#pragma once

#include "agent/context.h"

struct environment_request {
	const struct hook_facts *facts;
	const char *context_id;
	struct strings api_addresses;
};

/* Both end with NULL. */
const char *const *environment_for_unit(struct arena *a, const struct environment_request *request);
const char *const *environment_for_machine(struct arena *a, const json_t *model_config,
					   const char *user, const char *home);
