/* Every write is relative to a directory that was opened one name at a time, following no link. */
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/buf.h"
#include "base/file.h"
#include "spec/charm/archive.h"
#include "spec/charm/zip.h"

#define OPEN_DIRECTORY (O_RDONLY | O_DIRECTORY | O_CLOEXEC)

struct destination {
	const struct charm_listing *listing;
	int root;
	/* The directory of the last entry, which the next one usually shares. */
	int current;
	struct buf current_path;
};

static void destination_close(struct destination *d)
{
	fd_close(&d->root);
	fd_close(&d->current);
	buf_free(&d->current_path);
}

/* Opens a directory, first making it in place of anything else of that name. */
static int enter(int parent, const char *name)
{
	int fd = openat(parent, name, OPEN_DIRECTORY | O_NOFOLLOW);
	if (fd >= 0 || (errno != ENOENT && errno != ENOTDIR && errno != ELOOP))
		return fd;
	if ((errno != ENOENT && unlinkat(parent, name, 0) != 0) ||
	    mkdirat(parent, name, S_IRWXU) != 0)
		return -1;
	return openat(parent, name, OPEN_DIRECTORY | O_NOFOLLOW);
}

/* Makes the first `length` bytes of the path the current directory. */
static bool move_to(struct destination *d, const char *path, size_t length)
{
	if (d->current >= 0 && d->current_path.len == length &&
	    strncmp(d->current_path.data, path, length) == 0)
		return true;
	buf_clear(&d->current_path);
	buf_append(&d->current_path, path, length);

	SCOPED(arena_free) struct arena a = { 0 };
	struct strings names = strings_split(&a, d->current_path.data, "/");
	fd_close(&d->current);
	d->current = fcntl(d->root, F_DUPFD_CLOEXEC, 0);
	for (size_t i = 0; d->current >= 0 && i < names.count; i++) {
		SCOPED(fd_close) int parent = d->current;
		d->current = enter(parent, names.items[i]);
	}
	return d->current >= 0;
}

/* Removing, rather than overwriting, spares hard links and running programs. */
static bool make_way(struct destination *d, const char *path)
{
	const char *name = path_base(path);
	return move_to(d, path, (size_t)(name - path)) && tree_remove_at(d->current, name);
}

static bool write_directory(struct destination *d, const struct charm_entry *entry)
{
	return move_to(d, entry->path, strlen(entry->path)) &&
	       fchmod(d->current, (entry->mode & ACCESSPERMS) | S_IRWXU) == 0;
}

static bool write_link(struct destination *d, const struct charm_entry *entry)
{
	return make_way(d, entry->path) &&
	       symlinkat(entry->target, d->current, path_base(entry->path)) == 0;
}

/* Python trusts the bytecode of a file that has the same size and, to the second, the same mtime.
 */
static bool outdate(int fd, const struct stat *replaced)
{
	struct stat written;
	if (!replaced->st_size)
		return true;
	if (fstat(fd, &written) != 0)
		return false;
	if (written.st_size != replaced->st_size || written.st_mtime > replaced->st_mtime)
		return true;
	struct timespec times[] = { { .tv_nsec = UTIME_OMIT }, { replaced->st_mtime + 1 } };
	return futimens(fd, times) == 0;
}

static bool write_file(struct destination *d, const struct charm_entry *entry,
		       struct charm_zip *zip, struct err *e)
{
	struct stat replaced;
	if (!str_ends_with(entry->path, ".py") ||
	    fstatat(d->root, entry->path, &replaced, AT_SYMLINK_NOFOLLOW) != 0)
		replaced.st_size = 0;

	SCOPED(fd_close) int fd = -1;
	if (make_way(d, entry->path))
		fd = openat(d->current, path_base(entry->path),
			    O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
	if (fd < 0 || fchmod(fd, (entry->mode & ACCESSPERMS) | S_IRUSR) != 0)
		return err_errno(e, "cannot write %s", entry->path);

	const void *bytes;
	size_t length;
	while (charm_zip_read(zip, &bytes, &length, e)) {
		if (length == 0)
			return outdate(fd, &replaced) ||
			       err_errno(e, "cannot write %s", entry->path);
		if (!fd_write_all(fd, bytes, length))
			return err_errno(e, "cannot write %s", entry->path);
	}
	return false;
}

static bool write_if_file(void *destination, struct charm_zip *zip, struct err *e)
{
	struct destination *d = destination;
	const struct charm_entry *entry = charm_listing_find(d->listing, zip->entry.path);
	if (!entry)
		return err_set(e, ERR_NOT_VALID, "the archive changed while it was read");
	return !S_ISREG(entry->mode) || write_file(d, entry, zip, e);
}

bool charm_is_entry_point(const char *path)
{
	const char *name = str_after(path, "hooks/") ?: str_after(path, "actions/");
	/* The dispatch that charmcraft writes may execute src/charm.py. */
	return str_eq(path, "dispatch") || str_eq(path, "src/charm.py") ||
	       (name && !strchr(name, '/'));
}

/* Whoever may read one may run it. */
static void make_entry_points_executable(const struct charm_listing *listing)
{
	for (size_t i = 0; i < listing->count; i++) {
		const char *path = listing->entries[i]->path;
		struct charm_entry *file =
			charm_is_entry_point(path) ? charm_listing_follow(listing, path) : NULL;
		if (file)
			file->mode |= S_IXUSR | (file->mode & (S_IRGRP | S_IROTH)) >> 2;
	}
}

static bool unpack(const char *archive, const char *directory, struct charm_listing *listing,
		   struct err *e)
{
	if (!charm_zip_list(archive, listing, e) || !dir_make(directory, 0755, e))
		return false;
	make_entry_points_executable(listing);

	SCOPED(destination_close)
	struct destination d = { listing, open(directory, OPEN_DIRECTORY), -1 };
	if (d.root < 0)
		return err_errno(e, "cannot open the directory");
	for (size_t i = 0; i < listing->count; i++) {
		const struct charm_entry *entry = listing->entries[i];
		if ((S_ISDIR(entry->mode) && !write_directory(&d, entry)) ||
		    (S_ISLNK(entry->mode) && !write_link(&d, entry)))
			return err_errno(e, "cannot write %s", entry->path);
	}
	return charm_zip_each(archive, write_if_file, &d, e);
}

bool charm_unpack(struct arena *a, const char *archive, const char *directory,
		  struct strings *paths, struct err *e)
{
	SCOPED(arena_free) struct arena scratch = { 0 };
	struct charm_listing listing = { &scratch };
	if (!unpack(archive, directory, &listing, e))
		return err_wrap(e, "unpacking the charm into %s", directory);
	if (paths) {
		*paths = (struct strings){ 0 };
		for (size_t i = 0; i < listing.count; i++)
			strings_add(a, paths, arena_strdup(a, listing.entries[i]->path));
		strings_sort(*paths);
	}
	return true;
}
