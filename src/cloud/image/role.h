/* Runs a role of this program as a child, for work that needs namespaces of its own. */
#pragma once

#include "base/err.h"
#include "base/str.h"

/*
 * `args` begins with the role, and `fds` are passed from FIRST_PASSED_FD on. Gives what the role
 * printed, or NULL with its error. Cancelling the thread's job kills the child.
 */
const char *role_run(struct arena *a, struct strings args, const int *fds, size_t fd_count,
		     struct err *e);
/* For the child. It runs no exit handlers, which may need the host's files. */
_Noreturn void role_exit(bool ok, const struct err *e);
