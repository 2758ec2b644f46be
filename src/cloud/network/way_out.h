/* slirp4netns, which turns what leaves the private network into sockets of the host's. */
#pragma once

#include "cloud/network/network.h"

/* In slirp4netns's own subnet, this stands for the host's 127.0.0.1. */
#define WAY_OUT_HOST "169.254.77.2"

/* Whether it could start. The error's second line is the remedy. */
MUST_USE bool way_out_check(struct err *e);

/*
 * Starts it unless it runs. It runs for as long as anyone holds the descriptor that this gives,
 * which polls as an error if it ends sooner; -1 on failure.
 */
int way_out_hold(const struct network *network, struct err *e);
/* For a new hub, under the lock. The last hub's slirp4netns may not have ended yet. */
MUST_USE bool way_out_disown(const struct network *network, struct err *e);
