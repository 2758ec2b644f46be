#include "cloud/image/store.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "cloud/image/holds.h"
#include "spec/os_base.h"

#define RECORD "image.json"
#define RECORD_LIMIT MIB

static bool load_tree(struct arena *a, const char *store, const char *digest, struct image *image,
		      struct err *e)
{
	const char *path = path_join(a, image_path(a, store, TREES, digest), RECORD);
	size_t length = 0;
	const char *text = file_read(a, path, RECORD_LIMIT, &length, e);
	const json_t *record = text ? json_parse(a, text, length, e) : NULL;

	*image = (struct image){
		.base = json_get_or(record, "base", ""),
		.true_base = json_get_text(record, "true-base"),
		.digest = digest,
		.root = image_root(a, store, digest),
		.init = json_get_text(record, "init"),
		.architecture = json_get_or(record, "architecture", ""),
		.source = json_get_or(record, "source", ""),
		.size = json_get_int(record, "size"),
		.added = json_get_int(record, "added"),
	};
	return record || (text && err_wrap(e, "%s", path));
}

static bool load_base(struct arena *a, const char *store, const char *base, struct image *image,
		      struct err *e)
{
	const char *digest = image_base_digest(a, store, base, e);

	if (!digest || !load_tree(a, store, digest, image, e))
		return false;
	image->base = base;
	return true;
}

static bool name_tree(struct arena *a, const char *store, struct image_naming naming,
		      const char *digest, struct image *image, struct err *e)
{
	const char *next = path_join(a, store, "next-base");
	const char *base = naming.base;

	if (naming.yields && load_base(a, store, base, image, e))
		return true;
	unlink(next);
	if (symlink(path_join(a, "../" TREES, digest), next) != 0 ||
	    rename(next, image_path(a, store, BASES, base)) != 0)
		return err_errno(e, "cannot record the image in %s", store);
	return dir_sync(path_join(a, store, BASES), e) && load_base(a, store, base, image, e);
}

static const char *mark_path(struct arena *a, const char *store, const char *digest,
			     const char *mark)
{
	return arena_printf(a, "%s/from-%s", image_path(a, store, TREES, digest), mark);
}

/* Everything is on the disk before the tree has its name, so a loss of power leaves no half. */
static bool finish_tree(struct arena *a, const struct draft *draft, const char *tree,
			const json_t *record, struct err *e)
{
	const char *text = json_text(a, record);

	if (!file_replace(path_join(a, tree, RECORD), text, strlen(text), 0600, SURVIVES_CRASH, e))
		return false;
	return syncfs(draft->lock) == 0 || err_errno(e, "cannot write the image");
}

bool image_store_commit(struct arena *a, const struct draft *draft, struct image_naming naming,
			json_t *facts, struct image *image, struct err *e)
{
	const char *digest = json_get_text(facts, "digest");
	const char *ready = path_join(a, draft->path, DRAFT_TREE);
	const char *tree = image_path(a, draft->store, TREES, digest);

	json_put_text(facts, "base", naming.base);
	json_put_int(facts, "added", clock_wall());
	if (!finish_tree(a, draft, ready, facts, e))
		return false;

	SCOPED(fd_close) int lock = image_store_lock(draft->store, e);
	if (lock < 0)
		return false;
	if (!dir_exists(tree) && rename(ready, tree) != 0)
		return err_errno(e, "cannot move the image to %s", tree);
	return dir_sync(path_parent(a, tree), e) &&
	       file_replace(mark_path(a, draft->store, digest, naming.mark), "", 0, 0600,
			    SURVIVES_CRASH, e) &&
	       name_tree(a, draft->store, naming, digest, image, e);
}

bool image_store_reuse(struct arena *a, const char *store, struct image_naming naming,
		       struct image *image, struct err *e)
{
	SCOPED(fd_close) int lock = image_store_lock(store, e);
	struct strings digests;

	if (lock < 0 || !image_folder_list(a, store, TREES, &digests, e))
		return false;
	STRINGS_EACH (digest, digests)
		if (str_eq(digest, naming.mark) ||
		    file_exists(mark_path(a, store, digest, naming.mark)))
			return name_tree(a, store, naming, digest, image, e);
	return err_set(e, ERR_NOT_FOUND, "the image is not stored");
}

bool image_find(struct arena *a, const char *store, const char *base, struct image *image,
		struct err *e)
{
	const char *name = base_parse(a, base, e);
	struct err ignored;

	if (!name)
		return false;
	(void)!image_store_sweep(store, &ignored);

	SCOPED(fd_close) int lock = image_store_lock(store, e);
	if (lock >= 0 && load_base(a, store, name, image, e))
		return true;
	if (e->code == ERR_NOT_FOUND)
		err_set(e, ERR_NOT_FOUND,
			"there is no image for %s; add one with \"geas add-image %s FILE\"", name,
			name);
	return false;
}

bool image_store_list(struct arena *a, const char *store, struct stored_images *list, struct err *e)
{
	SCOPED(fd_close) int lock = image_store_lock(store, e);
	struct strings bases, named, digests;

	*list = (struct stored_images){ 0 };
	if (lock < 0)
		return e->code == ERR_NOT_FOUND;
	if (!image_folder_list(a, store, BASES, &bases, e) ||
	    !image_named_digests(a, store, NULL, &named, e) ||
	    !image_folder_list(a, store, TREES, &digests, e))
		return false;
	STRINGS_EACH (base, bases) {
		struct stored_image item = { 0 };

		if (load_base(a, store, base, &item.image, e))
			ARENA_PUSH(a, list->items, list->count, item);
		else if (e->code != ERR_NOT_FOUND)
			return false;
	}
	STRINGS_EACH (digest, digests) {
		struct stored_image item = { .replaced = true };

		if (!strings_contain(named, digest) && load_tree(a, store, digest, &item.image, e))
			ARENA_PUSH(a, list->items, list->count, item);
	}
	for (size_t i = 0; i < list->count; i++)
		if (!image_holders(a, store, list->items[i].image.digest, &list->items[i].holders,
				   e))
			return false;
	return true;
}

bool image_store_remove(const char *store, const char *base, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	SCOPED(fd_close) int lock = image_store_lock(store, e);
	const char *digest = lock < 0 ? NULL : image_base_digest(&a, store, base, e);
	struct strings others, holders;

	if (!digest && e->code == ERR_NOT_FOUND)
		return err_set(e, ERR_NOT_FOUND, "there is no image for %s", base);
	if (!digest || !image_named_digests(&a, store, base, &others, e) ||
	    !image_holders(&a, store, digest, &holders, e))
		return false;
	if (holders.count && !strings_contain(others, digest))
		return err_set(e, ERR_REFUSED, "the image for %s is in use by %zu machine%s: %s",
			       base, holders.count, holders.count == 1 ? "" : "s",
			       strings_join(&a, holders, ", "));
	if (unlink(image_path(&a, store, BASES, base)) != 0)
		return err_errno(e, "cannot remove the image for %s", base);
	/* Now, before a machine that has just found it can hold it. */
	return dir_sync(path_join(&a, store, BASES), e) && image_retire_unused(&a, store, e);
}

bool image_release(const char *store, const char *digest, const char *holder_path, struct err *e)
{
	struct err ignored;

	if (!image_hold_drop(store, digest, holder_path, e))
		return false;
	(void)!image_store_sweep(store, &ignored);
	return true;
}
