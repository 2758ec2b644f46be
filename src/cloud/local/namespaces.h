/* The namespaces of a sandbox. For processes without threads. */
#pragma once

#include <sys/types.h>

#include "base/err.h"

/*
 * Like fork, but the child is the first process of new user, mount, PID, UTS and IPC namespaces,
 * and of any whose CLONE_ flags are in `more`. Errors name the remedy.
 */
pid_t namespaces_fork(unsigned long more, struct err *e);
/* For the parent. Root keeps every ID as it is; any other user becomes root, with no other ID. */
MUST_USE bool namespaces_map_ids(pid_t child, struct err *e);
/* For the child, before any mount: none will then reach the host. */
MUST_USE bool namespaces_detach_mounts(struct err *e);
