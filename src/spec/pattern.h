/*
 * Regular expressions as charm authors write them for Go. A search follows every alternative at
 * once, so its cost is at most the pattern's size times the text's, and is paid from a budget.
 */
#pragma once

#include "base/err.h"

/*
 * Whether the pattern matches anywhere in the UTF-8 text. Unicode classes, and flags other than a
 * leading (?i), are ERR_NOT_SUPPORTED. It is ERR_LIMIT if the steps in `budget` run out.
 */
MUST_USE bool pattern_search(const char *pattern, const char *text, int64_t *budget, bool *found,
			     struct err *e);
