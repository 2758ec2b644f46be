/* What programs say on a machine that has no systemd, or that refuses ports below 1024. */
#pragma once

#include "base/str.h"

/* The last of the lines that show such a lack, as one text; or NULL. */
const char *hook_needs_find(struct arena *a, struct strings lines);
