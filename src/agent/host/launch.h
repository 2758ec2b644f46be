/*
 * Starting and killing hooks and commands. Each leads a session of its own, and is on record before
 * it runs any code, so the next agent can always find it.
 */
#pragma once

#include <sys/types.h>

#include "base/err.h"

struct launch {
	const char *const *argv; /* ends with NULL; argv[0] is the program's path */
	const char *const *env;  /* ends with NULL */
	const char *directory;
	int out, err;
	const char *record; /* the path that names the process until the caller deletes it */
};

/* The caller reaps the process. */
MUST_USE bool launch_process(const struct launch *launch, pid_t *pid, struct err *e);

/* Kills an unreaped process and all that it started, except what has left its session. */
void launch_kill(pid_t leader);
/* The same for the process that a record names, if it still runs. Returns once it has ended. */
MUST_USE bool launch_kill_recorded(const char *record, struct err *e);
/* Waits for an agent to do that and delete the record, and does it itself if none has in time. */
MUST_USE bool launch_await_kill(const char *record, int64_t patience, struct err *e);
