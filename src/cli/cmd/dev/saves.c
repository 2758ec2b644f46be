#include "cli/cmd/dev/saves.h"

#include <errno.h>
#include <fnmatch.h>
#include <poll.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/cancel.h"
#include "base/clock.h"
#include "base/file.h"

#define EVENTS \
	(IN_CREATE | IN_MODIFY | IN_CLOSE_WRITE | IN_ATTRIB | IN_MOVE | IN_DELETE | IN_MOVE_SELF)

/* How long a burst must have been quiet to count as ended. */
#define QUIET_AFTER_SAVE 10
#define QUIET_AFTER_UPHEAVAL 100
#define QUIET_WHILE_OPEN 500
#define LONGEST_BURST (5 * SECOND)
/* More files than this were not written by one save. */
#define FEW_FILES 4

const char project_litter[] = ".*.sw?\n4913\n*~\n.#*\n\\#*#\n*.kate-swp\n*___jb_???___\n"
			      ".goutputstream-*\n.DS_Store\n.idea/\n.vscode/\n"
			      "__pycache__/\n.*_cache/\n.coverage\n";

/* They decide what the charm holds, even if it does not hold them. */
static const char *const recipes[] = { ".jujuignore", "charmcraft.yaml", "pyproject.toml", "*.lock",
				       "requirements*.txt" };

enum file_state {
	FILE_NEW = 1 << 0,  /* this burst made it */
	FILE_OPEN = 1 << 1, /* it has been written, but not closed */
	FILE_GONE = 1 << 2, /* which may be half of a save */
};

struct burst {
	json_t *files; /* path: enum file_state */
	bool reshaped; /* other directories are to be watched */
};

static void burst_close(struct burst *burst)
{
	json_decref(burst->files);
}

static bool cannot_watch(const char *path, struct err *e)
{
	if (errno == ENOSPC || errno == EMFILE)
		return err_set(
			e, ERR_LIMIT,
			"cannot watch %s: inotify's limit is reached; raise the sysctl fs.inotify.%s",
			path, errno == ENOSPC ? "max_user_watches" : "max_user_instances");
	return err_errno(e, "cannot watch %s", path);
}

/* The watch comes before the listing, so that no new directory falls between the two. */
static bool watch_tree(struct saves *saves, const char *prefix, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const char *directory = path_join(&a, saves->directory, prefix);
	int watch = inotify_add_watch(saves->fd, directory, EVENTS | IN_ONLYDIR | IN_EXCL_UNLINK);
	struct strings names;

	/* Its parent's watch reports that it has gone, and packing that it cannot be read. */
	if (watch < 0 && *prefix && (errno == ENOENT || errno == ENOTDIR || errno == EACCES))
		return true;
	if (watch < 0)
		return cannot_watch(directory, e);
	json_put(saves->watched, arena_printf(&a, "%d", watch), json_string_nocheck(prefix));
	if (!dir_list(&a, directory, &names, e))
		return true;
	STRINGS_EACH (name, names) {
		const char *path = arena_printf(&a, "%s%s", prefix, name);
		struct stat info;

		if (lstat(path_join(&a, directory, name), &info) == 0 && S_ISDIR(info.st_mode) &&
		    !charm_ignores(&saves->ignore, path, true) &&
		    !watch_tree(saves, arena_printf(&a, "%s/", path), e))
			return false;
	}
	return true;
}

static void release(void *object)
{
	struct saves *saves = object;

	fd_close(&saves->fd);
	arena_free(&saves->arena);
}

/* Starting again is the one way to be right after any move, or after lost events. */
static bool watch_afresh(struct saves *saves, struct err *e)
{
	release(saves);
	saves->watched = json_keep(&saves->arena, json_object());
	saves->fd = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
	if (saves->fd < 0)
		return cannot_watch(saves->directory, e);
	/* Packing says what is wrong with the file. */
	if (!charm_ignore_load(&saves->arena, saves->directory, project_litter, &saves->ignore, e))
		saves->ignore = (struct charm_ignore){ 0 };
	return watch_tree(saves, "", e);
}

struct saves *saves_watch(struct arena *a, const char *directory, struct err *e)
{
	struct saves *saves = arena_alloc(a, sizeof *saves);

	*saves = (struct saves){ directory, .fd = -1 };
	return watch_afresh(arena_defer(a, release, saves), e) ? saves : NULL;
}

static bool is_recipe(const char *path)
{
	for (size_t i = 0; i < COUNT_OF(recipes); i++)
		if (fnmatch(recipes[i], path, FNM_PATHNAME) == 0)
			return path[0] != '.' || str_eq(path, recipes[i]);
	return false;
}

static void note_file(struct burst *burst, const char *path, uint32_t mask)
{
	const json_t *known = json_object_get(burst->files, path);
	int64_t state = json_integer_value(known);

	if (!known && (mask & IN_CREATE))
		state |= FILE_NEW;
	if (mask & (IN_CREATE | IN_MODIFY))
		state = (state & FILE_NEW) | FILE_OPEN;
	if (mask & (IN_CLOSE_WRITE | IN_MOVED_TO))
		state &= FILE_NEW;
	if (mask & (IN_DELETE | IN_MOVED_FROM))
		state = (state & FILE_NEW) | FILE_GONE;

	if (state == (FILE_NEW | FILE_GONE))
		json_object_del(burst->files, path);
	else
		json_object_set_new_nocheck(burst->files, path, json_integer(state));
}

/* Whether it concerns the charm. */
static bool note_event(const struct saves *saves, struct burst *burst,
		       const struct inotify_event *event)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const char *prefix = json_get_or(saves->watched, arena_printf(&a, "%d", event->wd), "");
	bool is_directory = event->mask & IN_ISDIR;

	/* It is about a watched directory itself, or the queue has overflowed. */
	if (event->len == 0)
		return burst->reshaped = true;

	const char *path = arena_printf(&a, "%s%s", prefix, event->name);
	if (!is_recipe(path) && charm_ignores(&saves->ignore, path, is_directory))
		return false;
	burst->reshaped |= is_directory || str_eq(path, ".jujuignore");
	if (!is_directory)
		note_file(burst, path, event->mask);
	return true;
}

static bool read_events(const struct saves *saves, struct burst *burst)
{
	_Alignas(struct inotify_event) char bytes[16 * KIB];
	ssize_t length = read(saves->fd, bytes, sizeof bytes);
	bool concerned = false;

	for (ssize_t at = 0; at < length;) {
		const struct inotify_event *event = (const void *)(bytes + at);

		concerned |= note_event(saves, burst, event);
		at += (ssize_t)(sizeof *event + event->len);
	}
	return concerned;
}

static int64_t quiet_needed(const struct burst *burst)
{
	int64_t states = 0;

	JSON_EACH_KEY (path, state, burst->files)
		states |= json_integer_value(state);
	if (states & FILE_OPEN)
		return QUIET_WHILE_OPEN;
	if ((states & FILE_GONE) || burst->reshaped || json_object_size(burst->files) > FEW_FILES)
		return QUIET_AFTER_UPHEAVAL;
	return QUIET_AFTER_SAVE;
}

bool saves_take(struct saves *saves, bool *saved, struct err *e)
{
	SCOPED(burst_close) struct burst burst = { json_object() };
	int64_t latest = clock_steady() + LONGEST_BURST;
	int64_t end = 0;

	do {
		if (read_events(saves, &burst))
			end = min_i64(clock_steady() + quiet_needed(&burst), latest);
	} while (clock_steady() < end && cancel_await(saves->fd, POLLIN, end));

	*saved = burst.reshaped || json_object_size(burst.files) > 0;
	return !burst.reshaped || watch_afresh(saves, e);
}
