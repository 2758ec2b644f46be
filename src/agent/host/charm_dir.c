#include "agent/host/charm_dir.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/file.h"
#include "base/json.h"
#include "spec/charm/archive.h"
#include "spec/charm/url.h"

#define REVISION_FILE "revision"
#define URL_FILE ".juju-charm"

/* The directory that holds `path`, or -1 if the way there leads through a link or a file. */
static int open_parent(int root, const char *path)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct strings steps = strings_split(&a, path, "/");
	int directory = fcntl(root, F_DUPFD_CLOEXEC, 0);
	for (size_t i = 0; directory >= 0 && i + 1 < steps.count; i++) {
		SCOPED(fd_close) int above = directory;
		directory = openat(above, steps.items[i],
				   O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	}
	return directory;
}

/* A directory stays if the charm has put something of its own there. */
static bool remove_path(int root, const char *path, struct err *e)
{
	SCOPED(fd_close) int parent = open_parent(root, path);
	const char *name = path_base(path);
	if (parent >= 0 && (unlinkat(parent, name, 0) == 0 ||
			    (errno == EISDIR && unlinkat(parent, name, AT_REMOVEDIR) == 0)))
		return true;
	return errno == ENOENT || errno == ENOTDIR || errno == ENOTEMPTY ||
	       err_errno(e, "cannot remove %s, which the new charm lacks", path);
}

static bool remove_obsolete(int root, struct strings old_paths, struct strings new_paths,
			    struct err *e)
{
	SCOPED(json_release) json_t *kept = json_object();
	STRINGS_EACH (path, new_paths)
		json_put_bool(kept, path, true);

	/* Backwards, so that a directory's contents go before it. */
	for (size_t i = old_paths.count; i-- > 0;)
		if (!json_object_get(kept, old_paths.items[i]) &&
		    !remove_path(root, old_paths.items[i], e))
			return false;
	return true;
}

static int open_entry(int root, const char *path)
{
	return openat(root, path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
}

/*
 * syncfs would wait for the writes of every other process too. Starting all the writes before
 * waiting for any lets them share one commit of the filesystem's journal.
 */
static bool sync_paths(int root, struct strings paths, struct err *e)
{
	STRINGS_EACH (path, paths) {
		SCOPED(fd_close) int fd = open_entry(root, path);
		if (fd >= 0)
			sync_file_range(fd, 0, 0, SYNC_FILE_RANGE_WRITE);
	}
	STRINGS_EACH (path, paths) {
		SCOPED(fd_close) int fd = open_entry(root, path);
		if (fd >= 0 && fsync(fd) != 0)
			return err_errno(e, "cannot write %s", path);
	}
	return fsync(root) == 0 || err_errno(e, "cannot write the charm's directory");
}

static bool write_text(struct arena *a, const char *directory, const char *name, const char *text,
		       struct err *e)
{
	return file_replace(path_join(a, directory, name), text, strlen(text), 0644, SURVIVES_CRASH,
			    e);
}

/* The URL goes last, so that it vouches for both. */
static bool write_url(struct arena *a, const char *directory, const char *url,
		      struct strings *written, struct err *e)
{
	const char *revision =
		arena_printf(a, "%lld", (long long)max_i64(charm_url_split(a, url).revision, 0));

	strings_add(a, written, REVISION_FILE);
	strings_add(a, written, URL_FILE);
	return write_text(a, directory, REVISION_FILE, revision, e) &&
	       write_text(a, directory, URL_FILE, arena_printf(a, "%s\n", url), e);
}

static int open_root(const char *directory, struct err *e)
{
	int root = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (root < 0)
		err_errno(e, "cannot open %s", directory);
	return root;
}

bool charm_dir_update(struct arena *a, const char *directory, const char *archive, const char *url,
		      struct strings *paths, struct err *e)
{
	struct strings old_paths = *paths;
	*paths = (struct strings){ 0 };
	if (!charm_unpack(a, archive, directory, paths, e))
		return false;

	struct strings written = { 0 };
	for (size_t i = 0; i < paths->count; i++)
		strings_add(a, &written, paths->items[i]);

	SCOPED(fd_close) int root = open_root(directory, e);
	return root >= 0 && remove_obsolete(root, old_paths, *paths, e) &&
	       write_url(a, directory, url, &written, e) && sync_paths(root, written, e) &&
	       dir_sync(path_parent(a, directory), e);
}

/* Sorted, as charm_unpack gives them. */
static struct strings patched_paths(struct arena *a, struct strings paths,
				    const struct charm_patch *patch)
{
	SCOPED(json_release) json_t *named = json_object();
	struct strings result = { 0 };

	STRINGS_EACH (path, patch->removed)
		json_put_bool(named, path, true);
	STRINGS_EACH (path, patch->written) {
		json_put_bool(named, path, true);
		strings_add(a, &result, path);
	}
	STRINGS_EACH (path, paths)
		if (!json_object_get(named, path))
			strings_add(a, &result, path);
	strings_sort(result);
	return result;
}

bool charm_dir_patch(struct arena *a, const char *directory, const char *archive,
		     const struct charm_patch *patch, const char *url, struct strings *paths,
		     struct err *e)
{
	struct strings written, obsolete = { 0 };
	if (!charm_unpack(a, archive, directory, &written, e))
		return false;

	/* A path that no archive brought here is the charm's own. */
	STRINGS_EACH (path, patch->removed)
		if (strings_contain(*paths, path))
			strings_add(a, &obsolete, path);
	strings_add(a, &obsolete, CHARM_PATCH_FILE);
	strings_sort(obsolete);
	*paths = patched_paths(a, *paths, patch);

	SCOPED(fd_close) int root = open_root(directory, e);
	return root >= 0 && remove_obsolete(root, obsolete, patch->written, e) &&
	       write_url(a, directory, url, &written, e) && sync_paths(root, written, e);
}

bool charm_dir_ensure_url(const char *directory, const char *url, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const char *named = file_read(&a, path_join(&a, directory, URL_FILE), MIB, NULL, e);
	if (named && str_eq(str_trim(&a, named), url))
		return true;

	struct strings written = { 0 };
	SCOPED(fd_close) int root = open_root(directory, e);
	return root >= 0 && write_url(&a, directory, url, &written, e) &&
	       sync_paths(root, written, e);
}
