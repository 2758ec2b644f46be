/* Temporary files that may hold keys, and so must go however the command ends. */
#pragma once

#include "base/arena.h"
#include "base/err.h"

/* A small process removes the path when the arena is freed, or when this process dies. */
MUST_USE bool scratch_guard(struct arena *a, const char *path, struct err *e);

/* A new, private and guarded directory whose path begins with `prefix`. NULL on failure. */
const char *scratch_make(struct arena *a, const char *prefix, struct err *e);
/* Removes those that a loss of power left behind, and none that is in use. */
MUST_USE bool scratch_sweep(const char *prefix, struct err *e);
