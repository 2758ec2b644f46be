/* Reads an OCI image layout. Every blob is checked against its digest. */
#pragma once

#include "base/json.h"

struct oci_image {
	const char *digest;   /* of the manifest, in hex */
	const json_t *layers; /* their descriptors, lowest first */
};

/* `layout` is an open directory. */
bool oci_is_layout(int layout);
/* The layout's image for this host. `tag` may be NULL if there is only one. */
MUST_USE bool oci_choose(struct arena *a, int layout, const char *tag, struct oci_image *image,
			 struct err *e);
/* The layer's file, or -1. */
int oci_open_layer(int layout, const json_t *descriptor, struct err *e);
