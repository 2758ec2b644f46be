#include "spec/charm/patch.h"

#include "base/clock.h"
#include "base/digest.h"
#include "spec/charm/archive.h"
#include "spec/charm/charm.h"
#include "spec/charm/zip.h"

/* A ctime moves only with the kernel's tick, so a file this new could change again unseen. */
#define CTIME_TICK 10

static bool read_paths(struct arena *a, struct charm_file file, struct charm_patch *patch,
		       struct err *e)
{
	if (!file.bytes || !sha256_hex_valid(file.bytes))
		return err_set(e, ERR_NOT_VALID, CHARM_PATCH_FILE " names no original");
	patch->original = file.bytes;
	for (size_t at = strlen(file.bytes) + 1; at < file.length;
	     at += strlen(file.bytes + at) + 1) {
		const char *path = charm_path_clean(a, file.bytes + at, e);
		if (!path)
			return false;
		strings_add(a, &patch->removed, path);
	}
	return true;
}

bool charm_patch_read(struct arena *a, const char *archive, struct charm_patch *patch,
		      struct err *e)
{
	struct charm_file file = { CHARM_PATCH_FILE };
	struct charm_listing listing = { a };

	*patch = (struct charm_patch){ 0 };
	if (!charm_archive_read(a, archive, &file, 1, CHARM_MAX_FILE_BYTES, e) ||
	    !read_paths(a, file, patch, e) || !charm_zip_list(archive, &listing, e))
		return err_wrap(e, "charm patch");
	for (size_t i = 0; i < listing.count; i++)
		if (!str_eq(listing.entries[i]->path, CHARM_PATCH_FILE))
			strings_add(a, &patch->written, listing.entries[i]->path);
	return true;
}

static bool is_unchanged(const struct charm_entry *before, int64_t listed,
			 const struct charm_entry *now)
{
	if (!before || before->mode != now->mode || before->size != now->size)
		return false;
	if (!S_ISREG(now->mode))
		return str_eq(before->target, now->target);
	if (before->text || now->text)
		return str_eq(before->text, now->text);
	return before->inode == now->inode && before->changed == now->changed &&
	       llabs(listed - before->changed / NANOSECONDS_PER_MS) >= CTIME_TICK;
}

bool charm_listings_match(const struct charm_listing *earlier, int64_t listed,
			  const struct charm_listing *later)
{
	if (earlier->count != later->count)
		return false;
	for (size_t i = 0; i < later->count; i++)
		if (!str_eq(earlier->entries[i]->path, later->entries[i]->path) ||
		    !is_unchanged(earlier->entries[i], listed, later->entries[i]))
			return false;
	return true;
}

/* With its parents, whose modes a patch would otherwise have to guess. */
static void touch(json_t *touched, const char *path)
{
	for (size_t length = strlen(path); length > 0;) {
		const char *slash = memrchr(path, '/', length);

		/* Unchecked, as a file's name need not be UTF-8. */
		json_object_setn_new_nocheck(touched, path, length, json_true());
		length = slash ? (size_t)(slash - path) : 0;
	}
}

static void touch_differences(struct charm_original *original, const struct charm_listing *wanted)
{
	for (size_t i = 0; i < wanted->count; i++) {
		const struct charm_entry *entry = wanted->entries[i];
		const struct charm_entry *before =
			charm_listing_find(original->listing, entry->path);
		bool is_link = S_ISLNK(entry->mode);
		/* The controller reads a description, and unpacking may make a link's target
		 * executable. */
		bool is_followed = charm_is_described_by(entry->path) ||
				   (is_link && charm_is_entry_point(entry->path));
		const struct charm_entry *file =
			is_followed ? charm_listing_follow(wanted, entry->path) : NULL;

		if (is_link || !is_unchanged(before, original->listed, entry))
			touch(original->touched, entry->path);
		if (file)
			touch(original->touched, file->path);
	}
	for (size_t i = 0; i < original->listing->count; i++)
		if (!charm_listing_find(wanted, original->listing->entries[i]->path))
			touch(original->touched, original->listing->entries[i]->path);
}

static struct charm_entry describe(struct arena *a, const struct charm_original *original,
				   const struct charm_listing *wanted)
{
	SCOPED(buf_free) struct buf text = { 0 };

	buf_append(&text, original->sha256, strlen(original->sha256) + 1);
	JSON_EACH_KEY (path, value, original->touched)
		if (!charm_listing_find(wanted, path))
			buf_append(&text, path, strlen(path) + 1);

	struct charm_entry entry = { CHARM_PATCH_FILE, S_IFREG | 0644, .size = (int64_t)text.len };
	entry.text = buf_finish(&text, a);
	return entry;
}

bool charm_patch_list(struct charm_original *original, const struct charm_listing *wanted,
		      struct charm_listing *patch)
{
	struct err unfit;

	touch_differences(original, wanted);
	if (json_object_size(original->touched) > CHARM_PATCH_MAX_PATHS ||
	    charm_listing_find(wanted, CHARM_PATCH_FILE))
		return false;
	for (size_t i = 0; i < wanted->count; i++)
		if (json_object_get(original->touched, wanted->entries[i]->path) &&
		    !charm_listing_add(patch, *wanted->entries[i], &unfit))
			return false;
	return (size_t)patch->bytes <= CHARM_PATCH_MAX_BYTES &&
	       charm_listing_add(patch, describe(patch->arena, original, wanted), &unfit);
}
