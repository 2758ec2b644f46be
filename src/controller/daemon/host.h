/* Runs the engine: its turns on the loop, and its commits and cloud jobs on threads. */
#pragma once

#include "controller/daemon/state.h"

/* Opens the store, and sets the daemon's `host` and `engine`. Call host_free even on failure. */
MUST_USE bool host_start(struct daemon *daemon, struct err *e);
/* Starts no more turns or cloud jobs, and waits for a commit that is under way. */
void host_stop(struct host *host);
/* Waits for running cloud jobs, and frees the engine. Takes NULL. */
void host_free(struct host *host);
