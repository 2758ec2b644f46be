/* The part of a hook context that only an action has. The caller has checked facts->action. */
#pragma once

#include "agent/context.h"

const json_t *context_action_parameters(const struct hook_context *c);
/* Sets a string in the results. The path's keys name objects, which replace what is in the way. */
MUST_USE bool context_action_set(struct hook_context *c, struct strings path, const char *value,
				 struct err *e);
/* The action goes on, and ends as failed. */
void context_action_fail(struct hook_context *c, const char *message);
/* Leaves for the controller at once. */
/* False for the message that overfills the log. */
bool context_action_log(struct hook_context *c, const char *message);
