#include "cloud/image/draft.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/xattr.h>

#include "base/file.h"
#include "base/random.h"
#include "cloud/image/holds.h"
#include "cloud/image/id_range.h"

static const char *new_draft_path(struct arena *a, const char *store)
{
	return image_path(a, store, DRAFTS, random_secret(random_system(), a));
}

/* NULL if it is in use. Under the store's lock, or a new one could be found before its own. */
static struct draft *lock_draft(struct arena *a, const char *store, const char *path)
{
	struct draft *draft = arena_alloc(a, sizeof *draft);

	*draft = (struct draft){ store, path, open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC) };
	if (draft->lock >= 0 && flock(draft->lock, LOCK_EX | LOCK_NB) == 0)
		return draft;
	fd_close(&draft->lock);
	return NULL;
}

/* Failing that, a later sweep removes it. */
static void discard_draft(void *object)
{
	struct draft *draft = object;
	struct err ignored;

	(void)!id_range_remove_tree(draft->path, &ignored);
	fd_close(&draft->lock);
}

const struct draft *image_draft_new(struct arena *a, const char *store, struct err *e)
{
	SCOPED(fd_close) int lock = image_store_lock(store, e);
	const char *path = new_draft_path(a, store);

	if (lock < 0 || !dir_make(path, S_IRWXU, e))
		return NULL;
	/* Every file of the image would inherit it. */
	removexattr(path, "system.posix_acl_default");

	struct draft *draft = lock_draft(a, store, path);
	if (!draft)
		err_errno(e, "cannot lock %s", path);
	return draft ? arena_defer(a, discard_draft, draft) : NULL;
}

bool image_retire_unused(struct arena *a, const char *store, struct err *e)
{
	struct strings named, digests, holders;

	if (!image_named_digests(a, store, NULL, &named, e) ||
	    !image_folder_list(a, store, TREES, &digests, e))
		return false;
	STRINGS_EACH (digest, digests) {
		const char *tree = image_path(a, store, TREES, digest);

		if (strings_contain(named, digest))
			continue;
		if (!image_holders(a, store, digest, &holders, e))
			return false;
		if (holders.count == 0 && rename(tree, new_draft_path(a, store)) != 0)
			return err_errno(e, "cannot move %s", tree);
	}
	return true;
}

bool image_store_sweep(const char *store, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	SCOPED(fd_close) int lock = image_store_lock(store, e);
	struct draft *abandoned = NULL;
	size_t count = 0;
	struct strings names;
	bool ok = true;

	if (lock < 0)
		return e->code == ERR_NOT_FOUND;
	if (!image_retire_unused(&a, store, e) || !image_folder_list(&a, store, DRAFTS, &names, e))
		return false;
	STRINGS_EACH (name, names) {
		const struct draft *draft =
			lock_draft(&a, store, image_path(&a, store, DRAFTS, name));

		if (draft)
			ARENA_PUSH(&a, abandoned, count, *draft);
	}

	/* Removal is slow, and needs only the drafts' own locks. */
	fd_close(&lock);
	for (size_t i = 0; i < count; i++) {
		struct err failure;

		if (!id_range_remove_tree(abandoned[i].path, &failure)) {
			*e = failure;
			ok = false;
		}
		fd_close(&abandoned[i].lock);
	}
	return ok;
}
