/* Refusing text, or fitting it into a record, where it would otherwise be altered. */
#pragma once

#include "base/err.h"
#include "base/str.h"

/* False unless it is UTF-8, or NULL. The error names it as `what`, and does not repeat it. */
MUST_USE bool utf8_check(const char *what, const char *text, struct err *e);
/* A copy in which each byte that is no part of a valid character is spelt out, as in \xff. */
const char *utf8_escape(struct arena *a, const char *text);
/* Cuts valid text between characters, into one or more pieces of at most `limit` bytes. */
struct strings utf8_pieces(struct arena *a, const char *text, size_t limit);
