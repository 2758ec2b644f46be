/* The agent's side of juju-exec, which gives a cron job a hook's context. */
#pragma once

#include "agent/core.h"
#include "agent/tools/request.h"

/* If it succeeds, the request is answered, unless agent_exec_abandon is called with it first. */
MUST_USE bool local_exec_serve(struct agent *core, struct tool_request *request, struct err *e);
