/* Trees on their way into the store, or out of it. */
#pragma once

#include "cloud/image/layout.h"

/* In a draft: what becomes trees/DIGEST, and its root. */
#define DRAFT_TREE "tree"
#define DRAFT_ROOT DRAFT_TREE "/" TREE_ROOT

struct draft {
	const char *store, *path;
	int lock;
};

/* A private folder. What is still in it goes when the arena is freed. NULL on failure. */
const struct draft *image_draft_new(struct arena *a, const char *store, struct err *e);
/* Makes a draft of each tree that nothing names or holds. It needs the store's lock. */
MUST_USE bool image_retire_unused(struct arena *a, const char *store, struct err *e);
/* Removes those trees, and the drafts that interrupted work left. */
MUST_USE bool image_store_sweep(const char *store, struct err *e);
