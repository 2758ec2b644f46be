/* The end of an agent on an existing host. */
#pragma once

#include "spec/agent_conf.h"

/*
 * For an agent that has stopped all else. If the host's mark has this token, takes Geas off the
 * host, tells the controller, and stops the supervisor. Gives the agent's exit status.
 */
int uninstall_agent(const struct agent_identity *identity, const char *token);
