/*
 * A unit's session of debug-hooks or debug-code, as the agent sees it. cli/cmd/ssh/debug.sh makes
 * one, and Juju's own command makes the same three things:
 *
 *   a session of root's tmux, named for the unit
 *   /tmp/juju-UNIT-TAG-debug-hooks       {hooks?: [NAME], debug-at?}, as YAML
 *   /tmp/juju-UNIT-TAG-debug-hooks-exit  under flock(2) while the user is there
 *
 * The kernel drops the lock however its holder ends, so a session cannot be left behind.
 */
#pragma once

#include "base/err.h"
#include "base/str.h"

/* Whether a session wants that hook or action. `at` is JUJU_DEBUG_AT, or "" for debug-hooks. */
bool debug_session_wants(struct arena *a, const char *unit, const char *name, const char **at);
/* Blocks until the unit has no session. */
void debug_session_await_end(const char *unit);
/* The command runs in a new window of the session, which is shown at once. */
MUST_USE bool debug_session_add_window(const char *unit, const char *title, struct strings command,
				       struct err *e);
/* For a unit that has been removed. It need not have one. */
MUST_USE bool debug_session_end(const char *unit, struct err *e);
