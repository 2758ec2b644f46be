/* Which entities a status request covers. */
#pragma once

#include "api/call.h"

/* Ordered by id, so that hosts and principals come before what they hold. */
struct selection {
	struct rows machines, applications, units;
};

/*
 * Everything if there is no pattern. A pattern is a machine, an application or unit (with * for
 * any text), a status, a port or an address. What a match sits on, or holds, comes with it.
 */
struct selection select_for_status(const struct call *c, struct strings patterns);
