/*
 * The store's files. Only its owner may enter it, since images have setuid programs.
 *
 *   bases/BASE            a link to the base's tree
 *   trees/DIGEST/         root/, image.json, and a mark for each file that it came from
 *   trees/DIGEST/holds/   links to its holders
 *   drafts/               trees on their way in or out; each is locked while in use
 *   downloads/BASE        the lock of that base's download
 *
 * Every change to bases/ and trees/ is one rename or one link, under a lock on the store's folder.
 */
#pragma once

#include "base/err.h"
#include "base/str.h"

#define BASES "bases"
#define TREES "trees"
#define HOLDS "holds"
#define DRAFTS "drafts"
#define DOWNLOADS "downloads"
#define TREE_ROOT "root"

const char *image_path(struct arena *a, const char *store, const char *folder, const char *name);
/* A missing folder is empty. */
MUST_USE bool image_folder_list(struct arena *a, const char *parent, const char *folder,
				struct strings *names, struct err *e);
const char *image_link_read(struct arena *a, const char *path, struct err *e);

/* Makes the store if need be. */
MUST_USE bool image_store_prepare(const char *store, struct err *e);
/* Waits for a file's lock, which lasts until the descriptor is closed. */
MUST_USE bool image_store_await_lock(int fd, struct err *e);
/* The store's own. -1 on failure, with ERR_NOT_FOUND if there is no store yet. */
int image_store_lock(const char *store, struct err *e);

/* These two need that lock. */
const char *image_base_digest(struct arena *a, const char *store, const char *base, struct err *e);
/* Of every base but `except`, which may be NULL. */
MUST_USE bool image_named_digests(struct arena *a, const char *store, const char *except,
				  struct strings *digests, struct err *e);
