/*
 * The files that a build may read: its lock files, and the local paths that they name. The build
 * sees a copy of these and nothing else of the project, so their digest says all about its result.
 */
#pragma once

#include <sys/types.h>

#include "parts/recipe.h"

struct input {
	const char *path; /* absolute, or from the project; it may begin with ".." */
	const char *bytes;
	size_t length;
	mode_t mode;
};

struct inputs {
	struct input *files;
	size_t count;
	struct strings absolute; /* the files and directories that were named so */
	/* Repositories and indexes on this host. Like those elsewhere, they are not in the digest.
	 */
	struct strings repositories;
	const char *digest;
};

MUST_USE bool inputs_read(struct arena *a, const struct recipe *recipe, struct inputs *inputs,
			  struct err *e);
/* Writes the absolute ones below one directory, and the others from another. */
MUST_USE bool inputs_copy(const struct inputs *inputs, const char *root, const char *project,
			  struct err *e);
