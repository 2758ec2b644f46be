/* The agent's side of juju-exec, which gives a cron job a hook's context. */
#pragma once

#include "agent/core.h"
#include "agent/tools/request.h"

/* Ends in one `send` of the request, unless agent_exec_abandon is called with it first. */
void local_exec_serve(struct agent *core, struct tool_request *request);
