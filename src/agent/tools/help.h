/* What the hook tools say of themselves. Texts belong to the arena. */
#pragma once

#include "base/str.h"

struct strings tool_names(struct arena *a);
/* These give NULL for an unknown name. */
const char *tool_summary(const char *name);
const char *tool_help(struct arena *a, const char *name);
