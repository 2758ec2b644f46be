#include "spec/charm/zip.h"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <locale.h>
#include <pthread.h>

#include "base/file.h"
#include "spec/charm/archive.h"
#include "spec/charm/zip_source.h"

static locale_t utf8; /* NULL if the host has none */

static void load_utf8(void)
{
	utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
}

static bool damaged(struct charm_zip *zip, struct err *e)
{
	const char *cause = str_or(archive_error_string(zip->archive), "it ends too soon");
	return err_set(e, ERR_NOT_VALID, "not a valid zip file: %s",
		       str_trim(&zip->scratch, cause));
}

static bool zip_open(struct charm_zip *zip, const char *path, struct err *e)
{
	struct stat info;
	zip->fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	if (zip->fd < 0 || fstat(zip->fd, &info) != 0)
		return err_errno(e, "cannot open it");
	if (!S_ISREG(info.st_mode))
		return err_set(e, ERR_NOT_VALID, "not a regular file");

	static pthread_once_t once = PTHREAD_ONCE_INIT;
	pthread_once(&once, load_utf8);
	zip->archive = archive_read_new();
	/* Modes and links are recorded only in the directory at the end of a zip file. */
	if (!zip->archive || archive_read_support_format_zip_seekable(zip->archive) != ARCHIVE_OK)
		abort();
	return zip_source_open(&zip->source, zip->archive, zip->fd, info.st_size) == ARCHIVE_OK ||
	       damaged(zip, e);
}

static void zip_close(struct charm_zip *zip)
{
	archive_read_free(zip->archive);
	fd_close(&zip->fd);
	arena_free(&zip->source);
	arena_free(&zip->scratch);
}

static bool read_header(struct charm_zip *zip, struct err *e)
{
	arena_free(&zip->scratch);
	zip->entry = (struct charm_entry){ 0 };

	/* libarchive converts a name in Info-ZIP's Unicode field to the locale's character set. */
	struct archive_entry *header;
	locale_t before = uselocale(utf8);
	int status = archive_read_next_header(zip->archive, &header);
	uselocale(before);
	if (status == ARCHIVE_EOF)
		return true;
	if (status == ARCHIVE_WARN && !utf8)
		return err_set(
			e, ERR_NOT_VALID,
			"names that are not ASCII need the C.UTF-8 locale, which this host lacks; install it, or deploy the unpacked directory");
	if (status != ARCHIVE_OK || !archive_entry_pathname(header))
		return damaged(zip, e);
	if (++zip->seen > CHARM_MAX_ENTRIES)
		return err_set(e, ERR_LIMIT, "more than the limit of %d files", CHARM_MAX_ENTRIES);

	mode_t mode = archive_entry_mode(header);
	zip->unread = S_ISREG(mode) ? archive_entry_size(header) : 0;
	zip->entry = (struct charm_entry){
		.path = charm_path_clean(&zip->scratch, archive_entry_pathname(header), e),
		.mode = mode,
		.target = S_ISLNK(mode) ? archive_entry_symlink(header) : NULL,
		.size = zip->unread,
	};
	return zip->entry.path != NULL;
}

bool charm_zip_each(const char *path, charm_zip_visit *visit, void *context, struct err *e)
{
	SCOPED(zip_close) struct charm_zip zip = { .fd = -1 };
	if (!zip_open(&zip, path, e))
		return false;
	while (read_header(&zip, e)) {
		if (!zip.entry.path)
			return true;
		if (!*zip.entry.path && !S_ISDIR(zip.entry.mode))
			return err_set(e, ERR_NOT_VALID, "a file has no name");
		if (*zip.entry.path && !visit(context, &zip, e))
			return false;
	}
	return false;
}

bool charm_zip_read(struct charm_zip *zip, const void **bytes, size_t *length, struct err *e)
{
	int status;
	do {
		la_int64_t offset;
		*length = 0;
		status = archive_read_data_block(zip->archive, bytes, length, &offset);
	} while (status == ARCHIVE_OK && *length == 0);
	if (status != ARCHIVE_OK && status != ARCHIVE_EOF) {
		damaged(zip, e);
		return err_wrap(e, "%s", zip->entry.path);
	}
	/* The limits were checked against the declared size, so hold the file to it as it grows. */
	zip->unread -= (int64_t)*length;
	return zip->unread >= 0 ||
	       err_set(e, ERR_NOT_VALID, "\"%s\" is larger than it claims", zip->entry.path);
}

static bool list_entry(void *listing, struct charm_zip *zip, struct err *e)
{
	return charm_listing_add(listing, zip->entry, e);
}

bool charm_zip_list(const char *path, struct charm_listing *listing, struct err *e)
{
	return charm_zip_each(path, list_entry, listing, e) &&
	       charm_listing_check_links(listing, e);
}
