/* The two halves of charm_pack, for callers that add to a charm or send only part of one. */
#pragma once

#include "spec/charm/listing.h"

struct charm_packing {
	const char *directory;
	const char *version;      /* unless NULL, the content of the file `version` */
	const char *ignored;      /* lines that count as if they began .jujuignore; or NULL */
	const char *output;       /* a file to leave out, should it lie in the directory; or NULL */
	const json_t *files;      /* {PATH: TEXT}, in place of any that are there; or NULL */
	const char *dependencies; /* a directory whose venv/ is added; or NULL */
};

/* Adds what the directory's archive would hold. It reads only the files that describe the charm. */
MUST_USE bool charm_list_directory(struct charm_packing packing, struct charm_listing *listing,
				   struct err *e);
/* Writes the entries in their order, each file from its `source` or its `text`. */
MUST_USE bool charm_write(const struct charm_listing *listing, const char *archive, struct err *e);
