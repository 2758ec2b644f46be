/* What an unpacked image is. Nothing in it is run. */
#pragma once

#include "base/json.h"

/* Of the tree at "/": {true-base, init, architecture, size}. Refuses another architecture's. */
json_t *inspect_root(struct arena *a, struct err *e);

/* For a path that an image chose, which may be a FIFO. -1 on failure. */
int open_regular(int directory, const char *path, struct err *e);
