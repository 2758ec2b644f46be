#include "cloud/image/holds.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/digest.h"
#include "base/file.h"
#include "cloud/image/image.h"
#include "cloud/image/layout.h"

static const char *hold_path(struct arena *a, const char *store, const char *digest,
			     const char *holder)
{
	return image_path(a, image_path(a, store, TREES, digest), HOLDS,
			  sha256_hex(a, holder, strlen(holder)));
}

bool image_hold(const char *store, const char *digest, const char *holder_path, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	SCOPED(fd_close) int lock = image_store_lock(store, e);
	const char *hold = hold_path(&a, store, digest, holder_path);

	if (lock < 0 && e->code != ERR_NOT_FOUND)
		return false;
	if (lock < 0 || !dir_exists(image_root(&a, store, digest)))
		return err_set(e, ERR_TRY_AGAIN, "the image %.12s has been removed", digest);
	return dir_make(path_parent(&a, hold), S_IRWXU, e) &&
	       (symlink(holder_path, hold) == 0 || errno == EEXIST ||
		err_errno(e, "cannot write %s", hold));
}

bool image_holders(struct arena *a, const char *store, const char *digest, struct strings *holders,
		   struct err *e)
{
	const char *tree = image_path(a, store, TREES, digest);
	const char *data = path_join(a, path_parent(a, store), "");
	struct strings names;

	*holders = (struct strings){ 0 };
	if (!image_folder_list(a, tree, HOLDS, &names, e))
		return false;
	STRINGS_EACH (name, names) {
		const char *hold = image_path(a, tree, HOLDS, name);
		const char *holder = image_link_read(a, hold, e);

		if (!holder)
			return false;
		if (!file_exists(holder) && (errno == ENOENT || errno == ENOTDIR))
			unlink(hold);
		else
			strings_add(a, holders, str_or(str_after(holder, data), holder));
	}
	strings_sort_natural(*holders);
	return true;
}

bool image_hold_drop(const char *store, const char *digest, const char *holder_path, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	SCOPED(fd_close) int lock = image_store_lock(store, e);
	const char *hold = hold_path(&a, store, digest, holder_path);

	if (lock < 0)
		return e->code == ERR_NOT_FOUND;
	return unlink(hold) == 0 || errno == ENOENT || err_errno(e, "cannot remove %s", hold);
}
