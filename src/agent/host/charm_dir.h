/* A unit's charm directory, which it shares with the files that the charm itself writes. */
#pragma once

#include "spec/charm/patch.h"

/*
 * Unpacks the archive over what is there. *paths holds the last archive's paths, and is replaced by
 * this one's; only those that this one lacks are deleted. The result survives a power loss. Safe
 * to repeat, and on any thread.
 */
MUST_USE bool charm_dir_update(struct arena *a, const char *directory, const char *archive,
			       const char *url, struct strings *paths, struct err *e);

/* The same for a patch, over its original. It leaves alone whatever the patch does not name. */
MUST_USE bool charm_dir_patch(struct arena *a, const char *directory, const char *archive,
			      const struct charm_patch *patch, const char *url,
			      struct strings *paths, struct err *e);

/*
 * Writes `revision` and `.juju-charm` as an update does, unless they name this charm already.
 * Charms take a new mtime of `.juju-charm` for a refresh.
 */
MUST_USE bool charm_dir_ensure_url(const char *directory, const char *url, struct err *e);
