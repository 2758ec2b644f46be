/*
 * Work in another network namespace. A process that is root only of a user namespace could never
 * return to the host's network, so a thread goes there instead, and ends.
 */
#pragma once

#include <sys/types.h>

#include "base/err.h"

/* Each gives a descriptor, or -1. */
int netns_create(struct err *e);
int netns_of(pid_t pid, struct err *e);

/* The namespace that the process is in. */
#define NETNS_OWN (-1)

/* Waits for the thread, so the process is again without any. */
MUST_USE bool netns_call(int netns, bool (*work)(void *context, struct err *), void *context,
			 struct err *e);
/* It is non-blocking and CLOEXEC, and stays in that namespace; -1 on failure. */
int netns_socket(int netns, int family, int type, int protocol, struct err *e);

/* Writes below /proc/sys/net, for the calling thread's namespace. */
MUST_USE bool netns_set(const char *name, const char *value, struct err *e);
