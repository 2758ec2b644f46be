/* "Did you mean" for mistyped names. */
#pragma once

#include "base/str.h"

/* The candidate closest to what was typed, or NULL if none is close. */
const char *suggest(const char *typed, struct strings candidates);

/* The end of an error message: `; did you mean "web"?`, or "". */
const char *suggest_hint(struct arena *a, const char *typed, struct strings candidates);
