#include "agent/host/debug_session.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/process.h"
#include "base/yaml.h"
#include "spec/names.h"

#define REQUEST_SUFFIX ""
#define LOCK_SUFFIX "-exit"
/* A tmux server that has hung must hold up neither a hook nor the agent. */
#define TMUX_PATIENCE_SECONDS "5"

/* Anybody can make a file in /tmp, so only root's counts. -1 if there is none. */
static int open_session_file(const char *unit, const char *suffix)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const char *path = arena_printf(&a, "/tmp/juju-%s-debug-hooks%s",
					tag_format(&a, TAG_UNIT, unit), suffix);
	int fd = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	struct stat file;

	if (fd >= 0 && (fstat(fd, &file) != 0 || file.st_uid != geteuid()))
		fd_close(&fd);
	return fd;
}

static bool has_session(const char *unit)
{
	SCOPED(fd_close) int lock = open_session_file(unit, LOCK_SUFFIX);

	return lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

bool debug_session_wants(struct arena *a, const char *unit, const char *name, const char **at)
{
	if (!has_session(unit))
		return false;

	SCOPED(fd_close) int file = open_session_file(unit, REQUEST_SUFFIX);
	struct err unreadable;
	size_t length = 0;
	const char *text = file < 0 ? NULL : fd_read_all(a, file, MIB, &length, &unreadable);
	const json_t *request = text ? yaml_parse(a, text, length, unit, &unreadable) : NULL;
	const json_t *names = json_object_get(request, "hooks");

	*at = json_get_or(request, "debug-at", "");
	JSON_EACH (wanted, names)
		if (str_eq(json_string_value(wanted), name))
			return true;
	return json_is_object(request) && json_array_size(names) == 0;
}

void debug_session_await_end(const char *unit)
{
	SCOPED(fd_close) int lock = open_session_file(unit, LOCK_SUFFIX);

	TEMP_FAILURE_RETRY(flock(lock, LOCK_EX));
}

static bool run_tmux(struct arena *a, struct strings words, struct strings more, struct err *e)
{
	struct strings argv = { 0 };

	STRINGS_EACH (word, STRINGS_OF("/usr/bin/timeout", TMUX_PATIENCE_SECONDS, "tmux"))
		strings_add(a, &argv, word);
	STRINGS_EACH (word, words)
		strings_add(a, &argv, word);
	STRINGS_EACH (word, more)
		strings_add(a, &argv, word);
	strings_add(a, &argv, NULL);
	return process_run(a, argv.items, "tmux", e) != NULL;
}

/* Without the "=", web/1 would match web/10. */
static const char *target_of(struct arena *a, const char *unit)
{
	return arena_printf(a, "=%s:", unit);
}

bool debug_session_add_window(const char *unit, const char *title, struct strings command,
			      struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };

	return run_tmux(&a, STRINGS_OF("new-window", "-t", target_of(&a, unit), "-n", title),
			command, e);
}

bool debug_session_end(const char *unit, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };

	return !has_session(unit) ||
	       run_tmux(&a, STRINGS_OF("kill-session", "-t", target_of(&a, unit)),
			(struct strings){ 0 }, e);
}
