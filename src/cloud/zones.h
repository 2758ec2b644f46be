/*
 * Spreads machines over a cloud's zones. Several are made at once, so a machine cannot look where
 * its fellows are. It works out where those before it will go, as each of them does.
 */
#pragma once

#include "cloud/provider.h"

#define ZONE_UNLIMITED INT64_MAX

struct zone {
	const char *name;
	/* For how many such machines. That includes what was just taken for a turn with no `zone`.
	 */
	int64_t room;
};

struct zones {
	struct zone *items;
	size_t count;
};

/*
 * The zones to try, best first: those with room and with the fewest of its fellows. It leaves out
 * what the constraint `zones` does. A placement is the caller's to honour.
 */
struct strings zones_rank(struct arena *a, const struct instance_request *request,
			  struct zones zones);
