/* Regular expressions as charm authors write them, for Go or Python, run by libc's POSIX engine. */
#pragma once

#include "base/err.h"

/*
 * Whether the pattern matches anywhere in the text, byte by byte. Beyond POSIX's extended syntax it
 * knows \d \w \s, \A \z \Z, (?:...), lazy repeats and a leading (?i). Others are ERR_NOT_SUPPORTED.
 */
MUST_USE bool pattern_search(const char *pattern, const char *text, bool *found, struct err *e);
