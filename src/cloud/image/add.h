/* Puts a file or an OCI layout into the store. */
#pragma once

#include "cloud/image/image.h"

struct image_input {
	int fd;             /* a regular file, or an OCI layout's directory */
	const char *tag;    /* of one of a layout's images, or NULL */
	const char *source; /* where it came from, for people */
	const char *sha256; /* of the file, or NULL if that is not known yet */
	bool yields;        /* to an image that the base has been given meanwhile */
};

/* The store must have been prepared. What it has already is not unpacked: `is_new` says which. */
MUST_USE bool image_add(struct arena *a, const char *store, const char *base,
			struct image_input input, struct image *image, bool *is_new, struct err *e);
/* A file in the store that has no name, and so cannot be left behind. -1 on failure. */
int image_spool(const char *store, struct err *e);
