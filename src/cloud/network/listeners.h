/* The ports that a network namespace serves, from the kernel's socket diagnostics. */
#pragma once

#include <netinet/in.h>

#include "base/arena.h"
#include "base/err.h"

struct listeners {
	uint16_t *ports; /* with repeats */
	size_t count;
};

/* A socket for listeners_list; -1 on failure. */
int listeners_open(int netns, struct err *e);
/* Those of SOCK_STREAM or SOCK_DGRAM that would take what is sent to `address`. */
MUST_USE bool listeners_list(struct arena *a, int diagnostics, int type, struct in_addr address,
			     struct listeners *found, struct err *e);

/* A socket that receives a message whenever one may have closed; -1 on failure. */
int listeners_watch_closing(int netns, struct err *e);
