/*
 * The image store: OS images, unpacked once and named by digest, which all of a user's local
 * controllers share. `store` is its absolute path. Every call is safe in any thread and process,
 * and waits through base/cancel.h.
 */
#pragma once

#include "base/json.h"

/* The store's name under $JUJU_DATA. */
#define IMAGE_STORE "images"

struct image {
	const char *base;      /* that it was added or downloaded for */
	const char *true_base; /* from its os-release, or NULL */
	const char *digest;    /* SHA-256 in hex: of the tarball, or of the OCI manifest */
	const char *root;      /* the unpacked tree, owned as id_range.h says; never written */
	const char *init;      /* the path of systemd inside it, or NULL: it cannot boot */
	const char *architecture;
	const char *source; /* a path or a URL */
	int64_t size;       /* unpacked, in bytes */
	int64_t added;
};

/* Uses no network. ERR_NOT_FOUND, with advice. */
MUST_USE bool image_find(struct arena *a, const char *store, const char *base, struct image *image,
			 struct err *e);
/*
 * The stored image, or else one from the model's simplestreams server. Callers that want the same
 * base share one download. `model_config` may be NULL. After ERR_NOT_VALID or ERR_NOT_SUPPORTED,
 * trying again cannot help.
 */
MUST_USE bool image_obtain(struct arena *a, const char *store, const char *base,
			   const json_t *model_config, struct image *image, struct err *e);

/*
 * Keeps an image's tree for as long as `holder_path` exists, so make that first. The path is
 * absolute, and names the holder to users. ERR_TRY_AGAIN if the image has gone
 * since it was found.
 */
MUST_USE bool image_hold(const char *store, const char *digest, const char *holder_path,
			 struct err *e);
/* Safe to repeat. Removes the tree if its base has another image now, and nothing else holds it. */
MUST_USE bool image_release(const char *store, const char *digest, const char *holder_path,
			    struct err *e);
const char *image_root(struct arena *a, const char *store, const char *digest);
