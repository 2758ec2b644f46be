#include "cloud/image/layout.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/cancel.h"
#include "base/clock.h"
#include "base/file.h"
#include "cloud/image/image.h"

#define LONGEST_LOCK_PAUSE 50

const char *image_path(struct arena *a, const char *store, const char *folder, const char *name)
{
	return arena_printf(a, "%s/%s/%s", store, folder, name);
}

const char *image_root(struct arena *a, const char *store, const char *digest)
{
	return path_join(a, image_path(a, store, TREES, digest), TREE_ROOT);
}

bool image_folder_list(struct arena *a, const char *parent, const char *folder,
		       struct strings *names, struct err *e)
{
	*names = (struct strings){ 0 };
	return dir_list(a, path_join(a, parent, folder), names, e) || e->code == ERR_NOT_FOUND;
}

const char *image_link_read(struct arena *a, const char *path, struct err *e)
{
	char target[PATH_MAX];
	ssize_t length = readlink(path, target, sizeof target);

	if (length >= 0)
		return arena_strndup(a, target, (size_t)length);
	err_errno(e, "cannot read %s", path);
	return NULL;
}

/* flock itself cannot be cancelled. */
bool image_store_await_lock(int fd, struct err *e)
{
	for (int64_t tries = 1; flock(fd, LOCK_EX | LOCK_NB) != 0; tries++)
		if (errno != EWOULDBLOCK || !cancel_pause(backoff(tries, 1, LONGEST_LOCK_PAUSE)))
			return err_errno(e, "cannot lock the image store");
	return true;
}

int image_store_lock(const char *store, struct err *e)
{
	int fd = open(store, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	struct stat info;

	if (fd < 0 || fstat(fd, &info) != 0)
		err_errno(e, "cannot open %s", store);
	else if (info.st_uid != geteuid())
		err_set(e, ERR_NOT_VALID, "the image store %s belongs to another user", store);
	else if ((info.st_mode & ALLPERMS) != S_IRWXU && fchmod(fd, S_IRWXU) != 0)
		err_errno(e, "cannot make %s private", store);
	else if (image_store_await_lock(fd, e))
		return fd;
	fd_close(&fd);
	return -1;
}

bool image_store_prepare(const char *store, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	SCOPED(fd_close) int lock = dir_make(store, S_IRWXU, e) ? image_store_lock(store, e) : -1;

	STRINGS_EACH (folder, STRINGS_OF(BASES, TREES, DRAFTS, DOWNLOADS))
		if (lock < 0 || !dir_make(path_join(&a, store, folder), S_IRWXU, e))
			return false;
	return true;
}

const char *image_base_digest(struct arena *a, const char *store, const char *base, struct err *e)
{
	const char *target = image_link_read(a, image_path(a, store, BASES, base), e);

	return target ? path_base(target) : NULL;
}

bool image_named_digests(struct arena *a, const char *store, const char *except,
			 struct strings *digests, struct err *e)
{
	struct strings bases;

	*digests = (struct strings){ 0 };
	if (!image_folder_list(a, store, BASES, &bases, e))
		return false;
	STRINGS_EACH (base, bases) {
		const char *digest = image_base_digest(a, store, base, e);

		if (!digest)
			return false;
		if (!str_eq(base, except))
			strings_add(a, digests, digest);
	}
	return true;
}
