#include "cloud/image/extract.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/json.h"

#define READ_SIZE (256 * KIB)
#define WHITEOUT ".wh."
#define OPAQUE ".wh..wh..opq"
#define RESTORED                                                               \
	(ARCHIVE_EXTRACT_OWNER | ARCHIVE_EXTRACT_PERM | ARCHIVE_EXTRACT_TIME | \
	 ARCHIVE_EXTRACT_XATTR)

struct extraction {
	struct archive *tar, *disk;
	enum tar_kind kind;
	/* Sets of paths. A whiteout spares what its own layer wrote, before it or after. */
	json_t *written, *devices;
};

/* Names are bytes, which need not be UTF-8. */
static void add_path(json_t *set, const char *path)
{
	json_object_set_new_nocheck(set, path, json_null());
}

/* "/a/b" for a/b, ./a//b/ and /a/b. */
static const char *clean_path(struct arena *a, const char *name, struct err *e)
{
	struct strings kept = { 0 };

	if (!name || strlen(name) >= PATH_MAX - 1)
		return err_null(e, ERR_NOT_VALID, "an entry's name is missing or too long");
	STRINGS_EACH (part, strings_split(a, name, "/")) {
		if (str_eq(part, ".."))
			return err_null(e, ERR_NOT_VALID, "the name %s has \"..\" in it", name);
		if (!str_eq(part, "."))
			strings_add(a, &kept, part);
	}
	return arena_printf(a, "/%s", strings_join(a, kept, "/"));
}

/* One name for a file, however its directory was reached. */
static const char *resolve_parent(struct arena *a, const char *path)
{
	char parent[PATH_MAX];

	return realpath(path_parent(a, path), parent) ? path_join(a, parent, path_base(path))
						      : path;
}

static bool remove_lower(struct extraction *x, const char *path, struct err *e);

static bool remove_lower_in(struct extraction *x, const char *directory, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct strings names;

	if (!dir_list(&a, directory, &names, e))
		return false;
	STRINGS_EACH (name, names)
		if (!remove_lower(x, path_join(&a, directory, name), e))
			return false;
	return true;
}

static bool remove_lower(struct extraction *x, const char *path, struct err *e)
{
	struct stat info;

	if (lstat(path, &info) != 0)
		return errno == ENOENT || errno == ENOTDIR || err_errno(e, "cannot read %s", path);
	if (S_ISDIR(info.st_mode) && !remove_lower_in(x, path, e))
		return false;
	return json_object_get(x->written, path) ||
	       (S_ISDIR(info.st_mode) ? rmdir(path) : unlink(path)) == 0 || errno == ENOTEMPTY ||
	       err_errno(e, "cannot remove %s", path);
}

static bool apply_whiteout(struct arena *a, struct extraction *x, const char *path, struct err *e)
{
	const char *directory = path_parent(a, resolve_parent(a, path));
	const char *name = str_after(path_base(path), WHITEOUT);

	if (str_eq(path_base(path), OPAQUE))
		return !dir_exists(directory) || remove_lower_in(x, directory, e);
	if (!*name || str_eq(name, ".") || str_eq(name, ".."))
		return err_set(e, ERR_NOT_VALID, "the whiteout %s names no file", path);
	return remove_lower(x, path_join(a, directory, name), e);
}

/* Overlay's own would redirect or hide files. Others, such as labels, are the host's to give. */
static bool is_attribute_kept(struct archive_entry *entry, const char *name)
{
	mode_t type = archive_entry_filetype(entry);

	return (type == AE_IFREG || type == AE_IFDIR) &&
	       (str_eq(name, "security.capability") ||
		(str_after(name, "user.") && !str_after(name, "user.overlay.")));
}

static void filter_attributes(struct archive_entry *entry)
{
	if (archive_entry_xattr_count(entry) == 0)
		return;

	struct archive_entry *all = archive_entry_clone(entry);
	const char *name = NULL;
	const void *value = NULL;
	size_t size = 0;

	archive_entry_xattr_clear(entry);
	archive_entry_xattr_reset(all);
	while (archive_entry_xattr_next(all, &name, &value, &size) == ARCHIVE_OK)
		if (is_attribute_kept(entry, name))
			archive_entry_xattr_add_entry(entry, name, value, size);
	archive_entry_free(all);
}

static bool read_failed(struct extraction *x, struct err *e)
{
	return err_set(e, ERR_NOT_VALID, "it is damaged or cut short (%s)",
		       str_or(archive_error_string(x->tar), "unreadable archive"));
}

static bool write_failed(struct extraction *x, const char *path, struct err *e)
{
	int cause = archive_errno(x->disk);
	bool of_the_disk = cause == ENOSPC || cause == EDQUOT || cause == EIO || cause == EROFS;

	return err_set(e, of_the_disk ? ERR_INTERNAL : ERR_NOT_VALID, "cannot write %s: %s%s%s",
		       path, str_or(archive_error_string(x->disk), "failed"), cause > 0 ? ": " : "",
		       cause > 0 ? strerror(cause) : "");
}

static bool copy_content(struct extraction *x, const char *path, struct err *e)
{
	const void *block = NULL;
	size_t size = 0;
	la_int64_t offset = 0;
	int status;

	while ((status = archive_read_data_block(x->tar, &block, &size, &offset)) == ARCHIVE_OK)
		if (archive_write_data_block(x->disk, block, size, offset) != ARCHIVE_OK)
			return write_failed(x, path, e);
	return status == ARCHIVE_EOF || read_failed(x, e);
}

/* Two directories merge. In every other case the new entry replaces what was there. */
static bool clear_place(struct archive_entry *entry, const char *path, struct err *e)
{
	bool is_directory =
		archive_entry_filetype(entry) == AE_IFDIR && !archive_entry_hardlink(entry);
	struct stat info;

	if (lstat(path, &info) != 0 || (S_ISDIR(info.st_mode) && is_directory))
		return true;
	if (str_eq(path, "/"))
		return err_set(e, ERR_NOT_VALID, "its root is not a directory");
	return tree_remove(path, e);
}

static bool write_entry(struct extraction *x, struct archive_entry *entry, const char *path,
			struct err *e)
{
	filter_attributes(entry);
	archive_entry_copy_pathname(entry, path);
	if (!clear_place(entry, path, e))
		return false;
	if (archive_write_header(x->disk, entry) != ARCHIVE_OK)
		return write_failed(x, path, e);
	if (archive_entry_size(entry) > 0 && !copy_content(x, path, e))
		return false;
	if (archive_write_finish_entry(x->disk) == ARCHIVE_OK)
		return true;

	/* chown's answer for an ID that the user namespace lacks. */
	if (archive_errno(x->disk) == EINVAL &&
	    lchown(path, (uid_t)archive_entry_uid(entry), (gid_t)archive_entry_gid(entry)) != 0)
		return err_set(e, ERR_NOT_SUPPORTED,
			       "%s belongs to %" PRId64 ":%" PRId64
			       ", which is beyond your range in /etc/subuid or /etc/subgid",
			       path, archive_entry_uid(entry), archive_entry_gid(entry));
	return write_failed(x, path, e);
}

static bool extract_entry(struct extraction *x, struct archive_entry *entry, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const char *path = clean_path(&a, archive_entry_pathname(entry), e);
	const char *target = archive_entry_hardlink(entry);
	mode_t type = archive_entry_filetype(entry);

	if (!path || (target && !(target = clean_path(&a, target, e))))
		return false;
	if (x->kind == TAR_LAYER && str_after(path_base(path), WHITEOUT))
		return apply_whiteout(&a, x, path, e);
	if (type == AE_IFCHR || type == AE_IFBLK ||
	    (target && json_object_get(x->devices, target))) {
		add_path(x->devices, path);
		return true;
	}
	/* tar writes a file that it was given twice as a link to itself. */
	if (str_eq(target, path))
		return true;
	if (target)
		archive_entry_copy_hardlink(entry, target);
	if (!write_entry(x, entry, path, e))
		return false;
	json_object_del(x->devices, path);
	if (x->kind == TAR_LAYER)
		add_path(x->written, resolve_parent(&a, path));
	return true;
}

static bool extract_all(struct extraction *x, int stream, struct err *e)
{
	struct archive_entry *entry = NULL;
	int status;

	if (archive_read_open_fd(x->tar, stream, READ_SIZE) != ARCHIVE_OK)
		return err_set(
			e, ERR_NOT_VALID,
			"it is not a tar archive, either plain or compressed by gzip, xz, zstd"
			" or bzip2");
	/* The warning is for a name that the locale cannot spell, which keeps its bytes. */
	while ((status = archive_read_next_header(x->tar, &entry)) == ARCHIVE_OK ||
	       status == ARCHIVE_WARN)
		if (!extract_entry(x, entry, e))
			return false;
	if (status != ARCHIVE_EOF)
		return read_failed(x, e);

	/* Some tools end a layer without the empty blocks, but its digest shows that it is whole.
	 */
	if (x->kind == TAR_WHOLE &&
	    archive_filter_bytes(x->tar, 0) == archive_read_header_position(x->tar))
		return err_set(e, ERR_NOT_VALID, "it is empty or cut short");
	return archive_write_close(x->disk) == ARCHIVE_OK || write_failed(x, "a directory", e);
}

bool extract_tar(int stream, enum tar_kind kind, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct extraction x = {
		.tar = archive_read_new(),
		.disk = archive_write_disk_new(),
		.kind = kind,
		.written = json_keep(&a, json_object()),
		.devices = json_keep(&a, json_object()),
	};

	archive_read_support_format_empty(x.tar);
	archive_read_support_format_tar(x.tar);
	/* With no lookup set, owners go by number: the host's names mean nothing here. */
	archive_write_disk_set_options(x.disk, RESTORED);

	bool ok = extract_all(&x, stream, e);
	archive_read_free(x.tar);
	archive_write_free(x.disk);
	return ok;
}
