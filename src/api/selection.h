/* Which entities a status request covers. A large model is searched a page at a time. */
#pragma once

#include "api/call.h"

struct id_set {
	struct idmap has;
	int64_t *items; /* in order, once the selection is complete */
	size_t count;
};

/*
 * Everything if there is no pattern. A pattern is a machine, an application or unit (with * for
 * any text), a status, a port or an address. What a match sits on, or holds, comes with it.
 */
struct selection {
	struct arena arena;
	struct id_set machines, applications, units;

	/* How far it has got. */
	size_t pattern, table;
	const char *after; /* the last name that was looked at, or NULL */
};

/* Does about `*budget` entities' worth of work, and deducts that. True once it is complete. */
bool selection_advance(struct selection *selection, const struct call *c, struct strings patterns,
		       int64_t *budget);
void selection_free(struct selection *selection);
