/* SHA-256, which names stored files and protects generated secrets; and SHA-384, for Juju. */
#pragma once

#include "base/arena.h"
#include "base/err.h"

/* All give lower-case hex. Those that read give NULL on failure. */
char *sha256_hex(struct arena *a, const void *bytes, size_t length);
char *sha256_file(struct arena *a, const char *path, struct err *e);
/* Of the whole of an open file, whatever its offset. */
char *sha256_fd(struct arena *a, int fd, struct err *e);

bool sha256_hex_valid(const char *text);

struct file_digest {
	const char *sha256, *sha384; /* hex */
	int64_t size;
};

/* Reads the whole of an open file, whatever its offset. */
MUST_USE bool file_digest(struct arena *a, int fd, struct file_digest *digest, struct err *e);
