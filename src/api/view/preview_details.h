/* What a preview says of one changed row, beyond its kind and its name. */
#pragma once

#include "store/feed.h"

struct preview_item {
	struct txn *tx;
	const struct change *change;
	const char *action; /* NULL leaves the row out */
	const char *kind, *name;
	struct strings details;
	struct changes all; /* of the same command */
};

/* Sets its action and details. It may also correct its kind and its name. */
void preview_add_details(struct preview_item *item);
