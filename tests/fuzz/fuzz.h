/* Fuzz targets. Each has a directory of the same name in corpus/. */
#pragma once

#include "base/arena.h"

struct fuzz_input {
	struct arena *arena;
	const char *bytes; /* exactly `length` of them, so that ASan sees a read past the end */
	size_t length;
	const char *text; /* the same, with a terminator */
};

struct fuzz_target {
	const char *name;
	void (*run)(struct fuzz_input in);
};

extern const struct fuzz_target fuzz_targets[]; /* ends with a zero row */

/* In a file of its own, since URLs have a `struct query` too. */
void fuzz_query(struct fuzz_input in);

void fuzz_charm_archive(struct fuzz_input in);
void fuzz_backup_archive(struct fuzz_input in);
void fuzz_protocol(struct fuzz_input in);

void fuzz_run(const struct fuzz_target *target, const void *bytes, size_t length);
