/* The store's trees, and which base each is for. */
#pragma once

#include "cloud/image/draft.h"
#include "cloud/image/image.h"

struct image_naming {
	const char *base;
	const char *mark; /* the hash of what the tree is made from */
	bool yields;      /* an image that the base has already stays, and is the answer */
};

/* Makes the draft's root a tree, unless that digest has one, and gives it to the base. */
MUST_USE bool image_store_commit(struct arena *a, const struct draft *draft,
				 struct image_naming naming, json_t *facts, struct image *image,
				 struct err *e);
/* Gives the base the tree that has the mark, or has it as its digest. ERR_NOT_FOUND if none has. */
MUST_USE bool image_store_reuse(struct arena *a, const char *store, struct image_naming naming,
				struct image *image, struct err *e);

struct stored_image {
	struct image image;
	struct strings holders;
	bool replaced; /* its base has another image now, or none */
};

struct stored_images {
	struct stored_image *items;
	size_t count;
};

/* By base, and then the replaced ones. */
MUST_USE bool image_store_list(struct arena *a, const char *store, struct stored_images *list,
			       struct err *e);
/* ERR_REFUSED, naming the holders, if the tree would have to go. */
MUST_USE bool image_store_remove(const char *store, const char *base, struct err *e);
