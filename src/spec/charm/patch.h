/*
 * A patch stands for a charm that differs a little from a whole archive, its original. It is a zip
 * of the files that differ, of every link, and of the files that describe the charm, so it is
 * checked and read as any archive is. The original is never itself a patch.
 *
 * CHARM_PATCH_FILE has the original's SHA-256, then each path to remove, all ended by a NUL.
 */
#pragma once

#include "spec/charm/listing.h"

#define CHARM_PATCH_FILE ".geas-patch"

/* Each patch repeats the last, so past these a new original is cheaper. */
#define CHARM_PATCH_MAX_PATHS 256
#define CHARM_PATCH_MAX_BYTES (2 * MIB)

struct charm_patch {
	const char *original;
	struct strings removed;
	struct strings written; /* files, links and directories */
};

MUST_USE bool charm_patch_read(struct arena *a, const char *archive, struct charm_patch *patch,
			       struct err *e);

/* What the maker of patches remembers. */
struct charm_original {
	const char *sha256;
	const struct charm_listing *listing; /* that the archive was written from */
	int64_t listed;                      /* when that listing was begun */
	/* A set of paths. Each patch covers all that earlier ones did, so it can go over any. */
	json_t *touched;
};

/*
 * Fills `patch` with what makes the original into `wanted`. Files are compared by their inode and
 * ctime, and none is read. False if the whole charm should be sent instead.
 */
MUST_USE bool charm_patch_list(struct charm_original *original, const struct charm_listing *wanted,
			       struct charm_listing *patch);

/* Whether the two would give the same archive, judged in the same way. */
bool charm_listings_match(const struct charm_listing *earlier, int64_t listed,
			  const struct charm_listing *later);
