/* The socket that hook tools call. */
#pragma once

#include "agent/host/runner.h"

struct tool_server {
	const struct runner *runner;
	struct logs *logs;
	struct charms *charms;
	uv_pipe_t listener;
	LIST_HEAD(, caller) callers;
};

MUST_USE bool tool_server_start(struct tool_server *server, uv_loop_t *loop, struct err *e);
/* Only once the core has been freed, so that no call waits for it. */
void tool_server_stop(struct tool_server *server);
