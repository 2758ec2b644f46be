/* Lists and checks a directory, then writes it in sorted order with no times and no owners. */
#include "spec/charm/pack.h"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <limits.h>
#include <unistd.h>

#include "base/file.h"
#include "spec/charm/archive.h"
#include "spec/charm/ignore.h"
#include "spec/charm/project.h"

#define COPY_SIZE (64 * KIB)
#define WORTH_COMPRESSING (4 * KIB) /* below this, starting zlib costs more than it saves */

/* Without write for others, so that the usual umasks all give one archive. */
#define KEPT_MODE (S_IFMT | 0755)

#define NANOSECONDS_PER_SECOND 1000000000

struct lister {
	struct charm_packing packing;
	struct charm_ignore ignore;
	struct stat output;
	struct charm_listing *listing;
};

struct packer {
	struct arena *arena;
	const struct charm_listing *listing;
	struct archive *zip;
	char *buffer;
};

static bool list_directory(struct lister *l, const char *prefix, struct err *e);

static bool list_path(struct lister *l, const char *path, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const char *source = path_join(l->listing->arena, l->packing.directory, path);
	struct stat info;
	if (lstat(source, &info) != 0)
		return err_errno(e, "cannot read %s", path);
	bool is_output = info.st_dev == l->output.st_dev && info.st_ino == l->output.st_ino;
	bool is_replaced = l->packing.version && str_eq(path, "version");
	if (is_output || is_replaced || charm_ignores(&l->ignore, path, S_ISDIR(info.st_mode)))
		return true;

	struct charm_entry entry = {
		.path = charm_path_clean(&a, path, e),
		.mode = info.st_mode & KEPT_MODE,
		.size = S_ISREG(info.st_mode) ? info.st_size : 0,
		.source = source,
		.changed = info.st_ctim.tv_sec * NANOSECONDS_PER_SECOND + info.st_ctim.tv_nsec,
		.inode = info.st_ino,
	};
	if (S_ISLNK(info.st_mode)) {
		char *target = arena_alloc(&a, PATH_MAX + 1);
		if (readlink(source, target, PATH_MAX) < 0)
			return err_errno(e, "cannot read %s", path);
		entry.target = target;
	}
	if (!entry.path || !charm_listing_add(l->listing, entry, e))
		return false;
	return !S_ISDIR(info.st_mode) || list_directory(l, arena_printf(&a, "%s/", path), e);
}

static bool list_directory(struct lister *l, const char *prefix, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct strings names;
	if (!dir_list(&a, path_join(&a, l->packing.directory, prefix), &names, e))
		return false;
	STRINGS_EACH (name, names)
		if (!list_path(l, arena_printf(&a, "%s%s", prefix, name), e))
			return false;
	return true;
}

static bool list_generated(struct lister *l, struct err *e)
{
	struct arena *a = l->listing->arena;
	struct charm_project project;
	if (!charm_project_read(a, l->packing.directory, &project, e))
		return false;
	json_t *generated = charm_project_files(a, &project, e);
	JSON_EACH_KEY (path, content, generated ? l->packing.files : NULL)
		json_object_set(generated, path, content);
	if (generated && l->packing.version)
		json_put_text(generated, "version", l->packing.version);
	JSON_EACH_KEY (path, content, generated) {
		struct charm_entry entry = {
			.path = path,
			.mode = S_IFREG | (str_eq(path, "dispatch") ? 0755 : 0644),
			.size = (int64_t)json_string_length(content),
			.text = json_string_value(content),
		};
		if (!charm_listing_add(l->listing, entry, e))
			return false;
	}
	return generated != NULL;
}

/* The project's .jujuignore does not reach into them, as in charmcraft. */
static bool list_dependencies(const struct lister *l, struct err *e)
{
	struct lister built = { { l->packing.dependencies }, .listing = l->listing };
	return !l->packing.dependencies || list_path(&built, "venv", e);
}

static bool list_charm(struct lister *l, struct err *e)
{
	if (!charm_ignore_load(l->listing->arena, l->packing.directory, l->packing.ignored,
			       &l->ignore, e) ||
	    !list_directory(l, "", e) || !list_generated(l, e) || !list_dependencies(l, e))
		return false;
	return charm_listing_check_links(l->listing, e) ||
	       err_set(e, e->code, "%s; remove it, or list it in .jujuignore", e->msg);
}

bool charm_list_directory(struct charm_packing packing, struct charm_listing *listing,
			  struct err *e)
{
	struct lister l = { packing, .listing = listing };
	if (packing.output && stat(packing.output, &l.output) != 0)
		l.output = (struct stat){ 0 };
	return list_charm(&l, e);
}

static bool cannot_write(struct packer *p, struct err *e)
{
	int number = archive_errno(p->zip);
	const char *cause = number > 0 ? strerror(number) : archive_error_string(p->zip);
	return err_set(e, ERR_INTERNAL, "cannot write the archive: %s", str_or(cause, "no cause"));
}

static bool write_header(struct packer *p, const struct charm_entry *entry, struct err *e)
{
	struct archive_entry *header = archive_entry_new();
	if (!header)
		abort();
	archive_entry_copy_pathname(header, entry->path);
	archive_entry_set_mode(header, entry->mode);
	archive_entry_set_size(header, entry->size);
	archive_entry_copy_symlink(header, entry->target);
	int status = (size_t)entry->size < WORTH_COMPRESSING
			     ? archive_write_zip_set_compression_store(p->zip)
			     : archive_write_zip_set_compression_deflate(p->zip);
	if (status == ARCHIVE_OK)
		status = archive_write_header(p->zip, header);
	archive_entry_free(header);
	return status == ARCHIVE_OK || cannot_write(p, e);
}

static bool write_bytes(struct packer *p, const char *bytes, size_t length, struct err *e)
{
	return archive_write_data(p->zip, bytes, length) == (la_ssize_t)length ||
	       cannot_write(p, e);
}

static bool copy_file(struct packer *p, const struct charm_entry *entry, struct err *e)
{
	if (entry->text)
		return write_bytes(p, entry->text, (size_t)entry->size, e);

	SCOPED(fd_close) int fd = open(entry->source, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
	for (int64_t left = entry->size;;) {
		ssize_t got = fd < 0 ? -1 : read(fd, p->buffer, COPY_SIZE);
		if (got < 0)
			return err_errno(e, "cannot read %s", entry->path);
		if (got == 0 && left == 0)
			return true;
		if (got == 0 || got > left)
			return err_set(e, ERR_TRY_AGAIN, "%s changed while it was read",
				       entry->path);
		if (!write_bytes(p, p->buffer, (size_t)got, e))
			return false;
		left -= got;
	}
}

static void release_zip(void *zip)
{
	archive_write_free(zip);
}

static bool write_entries(struct packer *p, struct err *e)
{
	for (size_t i = 0; i < p->listing->count; i++) {
		const struct charm_entry *entry = p->listing->entries[i];
		if (!write_header(p, entry, e) || (S_ISREG(entry->mode) && !copy_file(p, entry, e)))
			return false;
	}
	return archive_write_close(p->zip) == ARCHIVE_OK || cannot_write(p, e);
}

static bool write_archive(struct packer *p, const char *archive, struct err *e)
{
	p->zip = arena_defer(p->arena, release_zip, archive_write_new());
	p->buffer = arena_defer(p->arena, free, xrealloc(NULL, COPY_SIZE));
	if (!p->zip)
		abort();
	if (archive_write_set_format_zip(p->zip) != ARCHIVE_OK ||
	    archive_write_set_format_option(p->zip, "zip", "compression-level", "1") !=
		    ARCHIVE_OK ||
	    archive_write_set_bytes_in_last_block(p->zip, 1) != ARCHIVE_OK ||
	    archive_write_open_filename(p->zip, archive) != ARCHIVE_OK)
		return cannot_write(p, e);

	if (write_entries(p, e))
		return true;
	/* Closing finishes the archive, and half a charm would pass for a whole one. */
	archive_write_close(p->zip);
	if (truncate(archive, 0) != 0)
		err_wrap(e, "%s is incomplete", archive);
	return false;
}

bool charm_write(const struct charm_listing *listing, const char *archive, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	return write_archive(&(struct packer){ &a, listing }, archive, e);
}

bool charm_pack(const char *directory, const char *version, const char *archive, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct charm_packing packing = { directory, version, .output = archive };
	struct charm_listing listing = { &a };
	return (charm_list_directory(packing, &listing, e) && charm_write(&listing, archive, e)) ||
	       err_wrap(e, "packing %s", directory);
}
