/*
 * Built dependencies, in $JUJU_DATA/dependencies. KEY/venv is a plain tree that never changes, and
 * KEY.work is the scratch space of a build, locked for as long as that runs.
 */
#pragma once

#include "cloud/image/image.h"
#include "parts/inputs.h"

struct dependencies {
	const struct recipe *recipe;
	const struct image *image; /* NULL: they are built on the host */
	const char *juju_data;

	/* dependencies_locate fills these in. */
	struct inputs inputs;
	const char *script;
	const char *path; /* of the directory that has venv/, or will */
	bool built;
};

/* Starts no process. */
MUST_USE bool dependencies_locate(struct arena *a, struct dependencies *d, struct err *e);
/* Or waits for another process that is building them. Errors are those of build_sandbox_run. */
MUST_USE bool dependencies_build(const struct dependencies *d, int log, struct err *e);
