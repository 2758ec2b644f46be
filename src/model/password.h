/* Stored passwords. A hash starts with its scheme's name, so that schemes can be added. */
#pragma once

#include "base/arena.h"

/* Only for passwords that we generated: they are long and random, so a fast hash serves. */
const char *password_hash_generated(struct arena *a, const char *password);
/* In constant time. False if either is NULL. */
bool password_matches(struct arena *a, const char *hash, const char *password);
