/* One pass over a zip file's entries. Errors do not name the archive; the caller adds that. */
#pragma once

#include "spec/charm/listing.h"

struct charm_zip {
	struct archive *archive;
	int fd;
	struct arena source, scratch; /* for the whole pass, and for one entry */
	struct charm_entry entry;     /* the current one; its path is NULL after the last */
	int64_t unread;               /* of its content */
	size_t seen;
};

/* Visits each entry but the root directory, until a visit fails. */
typedef bool charm_zip_visit(void *context, struct charm_zip *zip, struct err *e);
MUST_USE bool charm_zip_each(const char *path, charm_zip_visit *visit, void *context,
			     struct err *e);
/* Lends the next piece of the current file. At its end, checks it and gives a length of 0. */
MUST_USE bool charm_zip_read(struct charm_zip *zip, const void **bytes, size_t *length,
			     struct err *e);

/* A whole pass that checks every path, link and size, and reads no file's content. */
MUST_USE bool charm_zip_list(const char *path, struct charm_listing *listing, struct err *e);
