/* Juju's FullStatus. */
#pragma once

#include "api/call.h"

/*
 * A large one is built in slices: this gives ERR_WAIT, and goes on in the next turn. It then shows
 * what existed when it began and still does when its slice comes, each entity as it was then.
 */
MUST_USE bool full_status_describe(struct call *c, struct strings patterns, bool storage,
				   struct err *e);
