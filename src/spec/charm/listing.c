#include "spec/charm/listing.h"

#include <limits.h>

#include "base/buf.h"
#include "spec/charm/archive.h"

#define MOST_LINKS_FOLLOWED 40 /* as in Linux */
#define IMPLIED_DIRECTORY (S_IFDIR | 0755)

const char *charm_path_clean(struct arena *a, const char *path, struct err *e)
{
	if (strlen(path) > CHARM_MAX_PATH)
		return err_null(e, ERR_LIMIT,
				"path \"%.60s...\" is longer than the limit of %d bytes", path,
				CHARM_MAX_PATH);
	SCOPED(arena_free) struct arena scratch = { 0 };
	struct strings parts = strings_split(&scratch, path, "/");
	if (*path == '/' || strings_contain(parts, ".."))
		return err_null(e, ERR_NOT_VALID, "path \"%s\" leads outside the charm", path);
	struct strings kept = { 0 };
	STRINGS_EACH (part, parts) {
		if (strlen(part) > NAME_MAX)
			return err_null(e, ERR_LIMIT,
					"name \"%.60s...\" is longer than the limit of %d bytes",
					part, NAME_MAX);
		if (!str_eq(part, "."))
			strings_add(&scratch, &kept, part);
	}
	return strings_join(a, kept, "/");
}

struct charm_entry *charm_listing_find(const struct charm_listing *listing, const char *path)
{
	const json_t *position = json_object_get(listing->positions, path);
	return position ? listing->entries[json_integer_value(position)] : NULL;
}

static bool add_parent(struct charm_listing *listing, const char *path, struct err *e)
{
	const char *slash = strrchr(path, '/');
	if (!slash)
		return true;
	SCOPED(free_pointer) char *name = xprintf("%.*s", (int)(slash - path), path);
	const struct charm_entry *parent = charm_listing_find(listing, name);
	if (!parent)
		return charm_listing_add(listing, (struct charm_entry){ name, IMPLIED_DIRECTORY },
					 e);
	return S_ISDIR(parent->mode) ||
	       err_set(e, ERR_NOT_VALID, "\"%s\" is inside \"%s\", which is not a directory", path,
		       name);
}

static bool check_entry(const struct charm_listing *listing, struct charm_entry entry,
			struct err *e)
{
	if (!S_ISREG(entry.mode) && !S_ISDIR(entry.mode) && !S_ISLNK(entry.mode))
		return err_set(e, ERR_NOT_VALID, "\"%s\" is not a file, a directory or a link",
			       entry.path);
	if (S_ISLNK(entry.mode) && str_empty(entry.target))
		return err_set(e, ERR_NOT_VALID, "link \"%s\" has no target", entry.path);
	if (entry.target && strlen(entry.target) > CHARM_MAX_PATH)
		return err_set(e, ERR_LIMIT,
			       "the target of link \"%s\" is longer than the limit of %d bytes",
			       entry.path, CHARM_MAX_PATH);
	if (entry.size < 0 || entry.size > CHARM_MAX_BYTES - listing->bytes)
		return err_set(e, ERR_LIMIT, "larger than the limit of %d GiB when unpacked",
			       (int)(CHARM_MAX_BYTES / MIB / KIB));
	return true;
}

bool charm_listing_add(struct charm_listing *listing, struct charm_entry entry, struct err *e)
{
	struct arena *a = listing->arena;
	if (!check_entry(listing, entry, e) || !add_parent(listing, entry.path, e))
		return false;
	struct charm_entry *slot = charm_listing_find(listing, entry.path);
	if (slot && (slot->mode & S_IFMT) != (entry.mode & S_IFMT))
		return err_set(e, ERR_NOT_VALID, "\"%s\" appears twice, as different kinds of file",
			       entry.path);
	if (!slot) {
		if (listing->count == CHARM_MAX_ENTRIES)
			return err_set(e, ERR_LIMIT, "more than the limit of %d files",
				       CHARM_MAX_ENTRIES);
		if (!listing->positions)
			listing->positions = json_keep(a, json_object());
		/* Unchecked, as a file's name need not be UTF-8. */
		json_object_set_new_nocheck(listing->positions, entry.path,
					    json_integer((json_int_t)listing->count));
		slot = arena_alloc(a, sizeof *slot);
		ARENA_PUSH(a, listing->entries, listing->count, slot);
	}
	*slot = entry;
	slot->path = arena_strdup(a, entry.path);
	slot->target = arena_strdup(a, entry.target);
	listing->bytes += entry.size;
	return true;
}

/* A walk along a path, as the kernel would make it in the unpacked charm. */
struct walk {
	const struct charm_listing *listing;
	struct buf at;
	int links;
};

enum arrival {
	INSIDE,
	OUTSIDE,
	NOWHERE, /* the links form a loop */
};

static void walk_close(struct walk *w)
{
	buf_free(&w->at);
}

static enum arrival step_up(struct walk *w)
{
	if (w->at.len == 0)
		return OUTSIDE;
	const char *slash = strrchr(w->at.data, '/');
	buf_truncate(&w->at, slash ? (size_t)(slash - w->at.data) : 0);
	return INSIDE;
}

static enum arrival walk_along(struct walk *w, const char *path);

static enum arrival step_into(struct walk *w, const char *name, size_t length)
{
	if (w->at.len)
		buf_putc(&w->at, '/');
	buf_append(&w->at, name, length);
	const struct charm_entry *entry = charm_listing_find(w->listing, w->at.data);
	if (!entry || !S_ISLNK(entry->mode))
		return INSIDE;
	if (++w->links > MOST_LINKS_FOLLOWED)
		return NOWHERE;
	step_up(w);
	return walk_along(w, entry->target);
}

static enum arrival walk_along(struct walk *w, const char *path)
{
	enum arrival arrival = *path == '/' ? OUTSIDE : INSIDE;
	while (arrival == INSIDE && *path) {
		size_t length = strcspn(path, "/");
		size_t dots = strspn(path, ".");
		if (length == 2 && dots == 2)
			arrival = step_up(w);
		else if (length != 1 || dots != 1)
			arrival = step_into(w, path, length);
		path += length;
		path += strspn(path, "/");
	}
	return arrival;
}

struct charm_entry *charm_listing_follow(const struct charm_listing *listing, const char *path)
{
	SCOPED(walk_close) struct walk w = { listing };
	if (walk_along(&w, path) != INSIDE)
		return NULL;
	struct charm_entry *entry = charm_listing_find(listing, buf_text(&w.at));
	return entry && S_ISREG(entry->mode) ? entry : NULL;
}

bool charm_listing_check_links(const struct charm_listing *listing, struct err *e)
{
	for (size_t i = 0; i < listing->count; i++) {
		const struct charm_entry *entry = listing->entries[i];
		SCOPED(walk_close) struct walk w = { listing };
		if (S_ISLNK(entry->mode) && walk_along(&w, entry->path) == OUTSIDE)
			return err_set(e, ERR_NOT_VALID,
				       "link \"%s\" leads outside the charm, to \"%s\"",
				       entry->path, entry->target);
	}
	return true;
}
