/* What packing leaves out: a few defaults, then .jujuignore, in the syntax of .gitignore. */
#pragma once

#include "base/err.h"
#include "base/str.h"

struct charm_ignore {
	struct ignore_rule *rules;
	size_t count;
};

/* `more` has lines that follow the defaults, or is NULL. */
MUST_USE bool charm_ignore_load(struct arena *a, const char *directory, const char *more,
				struct charm_ignore *ignore, struct err *e);
/* The path is relative to the charm. The caller skips the contents of an ignored directory. */
bool charm_ignores(const struct charm_ignore *ignore, const char *path, bool is_directory);
