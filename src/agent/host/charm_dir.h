/* A unit's charm directory, which it shares with the files that the charm itself writes. */
#pragma once

#include "base/arena.h"
#include "base/err.h"

/*
 * Unpacks the archive over what is there, and deletes only the paths that the last archive had and
 * this one lacks. The result survives a power loss. Safe to repeat, and on any thread.
 */
MUST_USE bool charm_dir_install(const char *unit, const char *archive, const char *sha256,
				struct err *e);

/* Of the archive that was last installed; NULL if that is not known. */
const char *charm_dir_sha256(struct arena *a, const char *unit);
