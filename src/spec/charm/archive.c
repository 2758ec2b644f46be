/* Looking into an archive without unpacking it. */
#include "spec/charm/archive.h"

#include "base/buf.h"
#include "spec/charm/zip.h"

/* `content` may be NULL, to check the file and keep nothing. */
static bool read_content(struct charm_zip *zip, struct buf *content, struct err *e)
{
	const void *bytes;
	size_t length;
	while (charm_zip_read(zip, &bytes, &length, e)) {
		if (length == 0)
			return true;
		if (content)
			buf_append(content, bytes, length);
	}
	return false;
}

static bool check_entry(UNUSED void *context, struct charm_zip *zip, struct err *e)
{
	return !S_ISREG(zip->entry.mode) || read_content(zip, NULL, e);
}

bool charm_archive_check(const char *archive, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	return (charm_zip_list(archive, &(struct charm_listing){ &a }, e) &&
		charm_zip_each(archive, check_entry, NULL, e)) ||
	       err_wrap(e, "charm archive");
}

struct request {
	struct arena *arena;
	struct charm_file *files;
	struct strings sources; /* where each file's content is, once links are followed */
	size_t limit;
};

static bool take_if_wanted(void *context, struct charm_zip *zip, struct err *e)
{
	const struct request *request = context;
	const char *path = zip->entry.path;
	if (!strings_contain(request->sources, path))
		return true;
	if ((uint64_t)zip->entry.size > request->limit)
		return err_set(e, ERR_LIMIT, "%s is larger than the limit of %zu bytes", path,
			       request->limit);
	SCOPED(buf_free) struct buf content = { 0 };
	if (!read_content(zip, &content, e))
		return false;
	size_t length = content.len;
	const char *bytes = buf_finish(&content, request->arena);
	for (size_t i = 0; i < request->sources.count; i++) {
		if (str_eq(request->sources.items[i], path)) {
			request->files[i].bytes = bytes;
			request->files[i].length = length;
		}
	}
	return true;
}

bool charm_archive_read(struct arena *a, const char *archive, struct charm_file *files,
			size_t count, size_t limit, struct err *e)
{
	SCOPED(arena_free) struct arena scratch = { 0 };
	struct charm_listing listing = { &scratch };
	if (!charm_zip_list(archive, &listing, e))
		return err_wrap(e, "charm archive");

	struct request request = { a, files, .limit = limit };
	for (size_t i = 0; i < count; i++) {
		const struct charm_entry *source = charm_listing_follow(&listing, files[i].path);
		strings_add(&scratch, &request.sources, source ? source->path : NULL);
	}
	return charm_zip_each(archive, take_if_wanted, &request, e) || err_wrap(e, "charm archive");
}
