/* Fitting text into a record, without losing any of it. */
#pragma once

#include "base/str.h"

/* A copy in which each byte that is no part of a valid character is spelt out, as in \xff. */
const char *utf8_escape(struct arena *a, const char *text);
/* Cuts valid text between characters, into one or more pieces of at most `limit` bytes. */
struct strings utf8_pieces(struct arena *a, const char *text, size_t limit);
