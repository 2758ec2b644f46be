/* SHA-256, which names stored files and protects generated secrets. */
#pragma once

#include "base/arena.h"
#include "base/err.h"

/* Both give lower-case hex. The second gives NULL on failure. */
char *sha256_hex(struct arena *a, const void *bytes, size_t length);
char *sha256_file(struct arena *a, const char *path, struct err *e);

bool sha256_hex_valid(const char *text);
