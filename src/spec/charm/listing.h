/* The paths in a charm, held to the rules that packing and unpacking share. */
#pragma once

#include <sys/stat.h>

#include "base/json.h"

struct charm_entry {
	const char *path;   /* relative, with no "." or empty part */
	mode_t mode;        /* type and permissions */
	const char *target; /* of a link */
	int64_t size;       /* of a file */

	/* Only for packing. A file has one of the first two, which the listing does not copy. */
	const char *source; /* the path to read */
	const char *text;   /* `size` bytes */
	int64_t changed;    /* the source's ctime, in nanoseconds */
	ino_t inode;        /* the source's */
};

/* Start with only the arena set. A directory comes before its contents. */
struct charm_listing {
	struct arena *arena;
	struct charm_entry **entries;
	size_t count;
	json_t *positions; /* path: index in `entries` */
	int64_t bytes;
};

/* The path as a listing holds it, "" for the root; NULL if it leads outside or is too long. */
const char *charm_path_clean(struct arena *a, const char *path, struct err *e);

/* Adds the missing parents too. An entry replaces an earlier one of the same path and type. */
MUST_USE bool charm_listing_add(struct charm_listing *listing, struct charm_entry entry,
				struct err *e);
struct charm_entry *charm_listing_find(const struct charm_listing *listing, const char *path);
/* The regular file that the path leads to, through any links, or NULL. */
struct charm_entry *charm_listing_follow(const struct charm_listing *listing, const char *path);

/* Call once every entry is added: one link can lead outside by way of another. */
MUST_USE bool charm_listing_check_links(const struct charm_listing *listing, struct err *e);
