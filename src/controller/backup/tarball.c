#include "controller/backup/tarball.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>
#include <zlib.h>

#include "base/file.h"

#define TOP "geas-backup/"
#define PIECE (256 * KIB)

/* zlib does the gzip, because libarchive's own filter does not check the checksum. */
struct tarball {
	struct arena arena;
	struct archive *archive;
	gzFile gzip;
	char *piece;
};

static void tarball_close(struct tarball *t)
{
	archive_free(t->archive);
	if (t->gzip)
		gzclose(t->gzip);
	arena_free(&t->arena);
}

static bool failed(struct tarball *t, struct err *e)
{
	int code = Z_OK;
	const char *cause = gzerror(t->gzip, &code);

	if (code == Z_OK)
		cause = archive_error_string(t->archive);
	return err_set(e, ERR_NOT_VALID, "%s", str_or(cause, "it ends too soon"));
}

bool files_below(struct arena *a, const char *root, const char *relative, struct strings *paths,
		 struct err *e)
{
	const char *path = path_join(a, root, relative);
	struct strings names = { 0 };
	struct stat info;

	if (lstat(path, &info) != 0)
		return errno == ENOENT || err_errno(e, "cannot examine %s", path);
	if (S_ISREG(info.st_mode))
		strings_add(a, paths, relative);
	if (S_ISDIR(info.st_mode) && !dir_list(a, path, &names, e))
		return e->code == ERR_NOT_FOUND;
	for (size_t i = 0; i < names.count; i++)
		if (!files_below(a, root, path_join(a, relative, names.items[i]), paths, e))
			return false;
	return true;
}

static la_ssize_t write_compressed(UNUSED struct archive *archive, void *context, const void *bytes,
				   size_t length)
{
	struct tarball *t = context;
	return gzwrite(t->gzip, bytes, (unsigned)length) > 0 ? (la_ssize_t)length : -1;
}

static bool write_header(struct tarball *t, const char *name, const struct stat *info)
{
	struct archive_entry *entry = archive_entry_new();

	archive_entry_set_pathname(entry, arena_printf(&t->arena, TOP "%s", name));
	archive_entry_set_mode(entry, S_IFREG | (info->st_mode & S_IRWXU));
	archive_entry_set_size(entry, info->st_size);
	archive_entry_set_mtime(entry, info->st_mtime, 0);

	int status = archive_write_header(t->archive, entry);
	archive_entry_free(entry);
	return status == ARCHIVE_OK;
}

static bool write_file(struct tarball *t, const char *root, const char *name, struct err *e)
{
	SCOPED(fd_close) int fd = open(path_join(&t->arena, root, name), O_RDONLY | O_CLOEXEC);
	struct stat info;
	ssize_t got;

	if (fd < 0 || fstat(fd, &info) != 0)
		return err_errno(e, "cannot open %s", name);
	if (!write_header(t, name, &info))
		return failed(t, e);
	while ((got = read(fd, t->piece, PIECE)) > 0)
		if (archive_write_data(t->archive, t->piece, (size_t)got) < 0)
			return failed(t, e);
	return got == 0 || err_errno(e, "cannot read %s", name);
}

bool tarball_write(int fd, const char *root, struct strings paths, struct err *e)
{
	SCOPED(tarball_close) struct tarball t = { .archive = archive_write_new() };

	/* Most of it is charms, which are compressed already. */
	t.gzip = gzdopen(fcntl(fd, F_DUPFD_CLOEXEC, 0), "wb1");
	t.piece = arena_alloc(&t.arena, PIECE);
	if (!t.gzip)
		return err_errno(e, "cannot write the archive");
	if (archive_write_set_format_gnutar(t.archive) != ARCHIVE_OK ||
	    archive_write_open(t.archive, &t, NULL, write_compressed, NULL) != ARCHIVE_OK)
		return failed(&t, e);
	for (size_t i = 0; i < paths.count; i++)
		if (!write_file(&t, root, paths.items[i], e))
			return false;
	return (archive_write_close(t.archive) == ARCHIVE_OK &&
		gzflush(t.gzip, Z_FINISH) == Z_OK) ||
	       failed(&t, e);
}

static la_ssize_t read_compressed(UNUSED struct archive *archive, void *context, const void **bytes)
{
	struct tarball *t = context;

	*bytes = t->piece;
	return gzread(t->gzip, t->piece, PIECE);
}

static bool unpack_entry(struct tarball *t, struct archive_entry *entry, const char *root,
			 struct err *e)
{
	struct arena *a = &t->arena;
	const char *whole = str_or(archive_entry_pathname(entry), "");
	const char *name = str_after(whole, TOP);
	mode_t mode = archive_entry_mode(entry);

	if (S_ISDIR(mode))
		return true;
	if (!name || !S_ISREG(mode) || archive_entry_hardlink(entry) ||
	    strings_contain(strings_split(a, name, "/"), ".."))
		return err_set(e, ERR_NOT_VALID, "\"%s\" is no file of a Geas backup", whole);

	const char *path = path_join(a, root, name);
	if (!dir_make(path_parent(a, path), S_IRWXU, e))
		return false;

	/* Agents in sandboxes share the binary, whoever they run as. */
	SCOPED(fd_close)
	int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode & S_IXUSR ? 0755 : 0600);
	if (fd < 0)
		return err_errno(e, "cannot make %s", path);
	if (archive_read_data_into_fd(t->archive, fd) != ARCHIVE_OK)
		return failed(t, e);
	return fsync(fd) == 0 || err_errno(e, "cannot write %s", path);
}

bool tarball_unpack(const char *archive, const char *root, struct err *e)
{
	SCOPED(tarball_close) struct tarball t = { .archive = archive_read_new() };
	struct archive_entry *entry;
	int status;

	t.piece = arena_alloc(&t.arena, PIECE);
	t.gzip = gzopen(archive, "rbe");
	if (!t.gzip)
		return err_errno(e, "cannot open it");
	if (archive_read_support_format_tar(t.archive) != ARCHIVE_OK ||
	    archive_read_open(t.archive, &t, NULL, read_compressed, NULL) != ARCHIVE_OK)
		return failed(&t, e);
	while ((status = archive_read_next_header(t.archive, &entry)) == ARCHIVE_OK)
		if (!unpack_entry(&t, entry, root, e))
			return false;

	/* The checksum comes last. */
	while (status == ARCHIVE_EOF && gzread(t.gzip, t.piece, PIECE) > 0)
		continue;

	int code = Z_OK;
	gzerror(t.gzip, &code);
	return (status == ARCHIVE_EOF && code == Z_OK) || failed(&t, e);
}
