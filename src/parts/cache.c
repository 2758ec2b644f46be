#include "parts/cache.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/digest.h"
#include "base/file.h"
#include "base/process.h"
#include "cloud/image/id_range.h"
#include "parts/sandbox.h"
#include "parts/user_settings.h"
#include "spec/os_base.h"
#include "spec/version.h"

#define CACHE_DIR "dependencies"
#define WORK_SUFFIX ".work"
#define KEY_LENGTH 32

/* A build removes the least recently used beyond so many, but none that may be in use. */
#define MOST_KEPT 20
#define IN_USE_FOR HOUR

/* The same wherever the project lies, since a package records its path. It leaves room for "..". */
#define COPIES "inputs"
#define PROJECT_COPY COPIES "/_/_/_/_/_/_/_/project"

/* Its release, and the Python that local machines find. */
static const char *describe_host(struct arena *a)
{
	const char *path = str_after(process_clean_environment(a).items[0], "PATH=");
	const char *python = NULL;

	STRINGS_EACH (directory, strings_split(a, path, ":"))
		python = python ?: realpath(path_join(a, directory, "python3"), NULL);
	return arena_printf(a, "%s %s", base_of_host(a),
			    str_or(arena_defer(a, free, (char *)python), ""));
}

bool dependencies_locate(struct arena *a, struct dependencies *d, struct err *e)
{
	if (!inputs_read(a, d->recipe, &d->inputs, e))
		return false;
	d->script = recipe_script(a, d->recipe);

	const char *all =
		arena_printf(a, "%s\n%s\n%s\n%s", d->inputs.digest, version_architecture(),
			     d->image ? d->image->digest : describe_host(a), d->script);
	d->path = arena_printf(a, "%s/" CACHE_DIR "/%.*s", d->juju_data, KEY_LENGTH,
			       sha256_hex(a, all, strlen(all)));
	/* Its time says when it was last used. */
	d->built = utimensat(AT_FDCWD, d->path, NULL, 0) == 0 || dir_exists(d->path);
	return true;
}

/* A holder removes the directory before it lets go, so whoever waited starts again. -1 and errno.
 */
static int lock_directory(const char *path, int wait)
{
	for (;;) {
		struct stat held = { 0 }, named;

		if (mkdir(path, 0700) != 0 && errno != EEXIST)
			return -1;

		int fd = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
		if (fd < 0 && errno == ENOENT)
			continue;
		if (fd >= 0 && (flock(fd, LOCK_EX | wait) != 0 || fstat(fd, &held) != 0))
			fd_close(&fd);
		if (fd < 0 || (stat(path, &named) == 0 && named.st_ino == held.st_ino))
			return fd;
		close(fd);
	}
}

/* It moves first, since half an entry would pass for a whole one. NULL only clears the work. */
static bool discard(struct arena *a, const char *work, const char *entry)
{
	SCOPED(fd_close) int lock = lock_directory(work, LOCK_NB);
	struct err left_for_next_time;

	if (lock >= 0 && entry)
		rename(entry, path_join(a, work, "old"));
	return lock >= 0 && id_range_remove_tree(work, &left_for_next_time);
}

struct entry {
	const char *path;
	int64_t used;
};

static int by_latest_use(const void *left, const void *right)
{
	int64_t a = ((const struct entry *)left)->used, b = ((const struct entry *)right)->used;

	return (a < b) - (a > b);
}

/* Also removes what a build left when it was killed outright, or lost power. */
static bool prune(struct arena *a, const char *cache, struct err *e)
{
	struct strings names;
	size_t count = 0;

	if (!dir_list(a, cache, &names, e))
		return false;

	struct entry *entries = arena_array(a, names.count + 1, sizeof *entries);
	STRINGS_EACH (name, names) {
		const char *path = path_join(a, cache, name);
		struct stat info;

		if (strspn(name, DIGITS "abcdef") != KEY_LENGTH || lstat(path, &info) != 0)
			continue;
		if (str_eq(name + KEY_LENGTH, WORK_SUFFIX))
			discard(a, path, NULL);
		else if (!name[KEY_LENGTH])
			entries[count++] = (struct entry){ path, info.st_mtime * SECOND };
	}
	qsort(entries, count, sizeof *entries, by_latest_use);
	for (size_t i = MOST_KEPT - 1; i < count; i++)
		if (entries[i].used < clock_wall() - IN_USE_FOR)
			discard(a, arena_printf(a, "%s" WORK_SUFFIX, entries[i].path),
				entries[i].path);
	return true;
}

static bool prepare(struct arena *a, const struct dependencies *d, struct build_sandbox *s,
		    struct err *e)
{
	const char *share = path_join(a, s->work, BUILD_SHARE);
	const char *copies = path_join(a, share, COPIES);

	if (!user_settings_read(a, s->environment, s->lent, e) ||
	    !inputs_copy(&d->inputs, copies, path_join(a, share, PROJECT_COPY), e))
		return false;
	STRINGS_EACH (path, d->inputs.repositories)
		if (dir_exists(path))
			json_put_text(s->lent, path, path);
	STRINGS_EACH (path, d->inputs.absolute) {
		const char *copy = arena_printf(a, "%s%s", copies, path);

		if (access(copy, F_OK) == 0)
			json_put_text(s->copies, path, copy);
	}
	return file_replace(path_join(a, share, BUILD_SCRIPT), d->script, strlen(d->script), 0644,
			    SURVIVES_CRASH, e);
}

static bool build_locked(struct arena *a, const struct dependencies *d, struct build_sandbox *s,
			 struct err *e)
{
	const char *store = path_join(a, d->juju_data, IMAGE_STORE);
	struct err unreleased;

	if (!prepare(a, d, s, e) || (d->image && !image_hold(store, d->image->digest, s->work, e)))
		return false;

	bool built = build_sandbox_run(s, e);
	return (!d->image ||
		image_release(store, d->image->digest, s->work, built ? e : &unreleased)) &&
	       built;
}

bool dependencies_build(const struct dependencies *d, int log, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const char *cache = path_parent(&a, d->path);
	struct build_sandbox sandbox = {
		.work = arena_printf(&a, "%s" WORK_SUFFIX, d->path),
		.result = d->path,
		.image = d->image ? d->image->root : NULL,
		.hidden = d->juju_data,
		.start = PROJECT_COPY,
		.environment = json_keep(&a, json_object()),
		.lent = json_keep(&a, json_object()),
		.copies = json_keep(&a, json_object()),
		.log = log,
	};

	if (!dir_make(cache, 0700, e) || !prune(&a, cache, e))
		return false;
	sandbox.lock = lock_directory(sandbox.work, 0);
	/* The build that we waited for was killed outright. */
	if (sandbox.lock >= 0 && dir_exists(path_join(&a, sandbox.work, BUILD_SHARE))) {
		close(sandbox.lock);
		discard(&a, sandbox.work, NULL);
		sandbox.lock = lock_directory(sandbox.work, 0);
	}
	if (sandbox.lock < 0)
		return err_errno(e, "cannot lock %s", sandbox.work);

	bool built = dir_exists(d->path) || build_locked(&a, d, &sandbox, e);
	close(sandbox.lock);
	discard(&a, sandbox.work, NULL);
	return built;
}
