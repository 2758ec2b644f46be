/* Who uses a tree. image.h has the calls for the holders themselves. */
#pragma once

#include "base/err.h"
#include "base/str.h"

/* Their paths from $JUJU_DATA on. It needs the store's lock, and forgets those that have gone. */
MUST_USE bool image_holders(struct arena *a, const char *store, const char *digest,
			    struct strings *holders, struct err *e);
MUST_USE bool image_hold_drop(const char *store, const char *digest, const char *holder_path,
			      struct err *e);
