/* Reaches into running machines, to tell them where their controller has moved to. */

#include <fcntl.h>
#include <linux/openat2.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/file.h"
#include "base/process.h"
#include "cloud/local/driver.h"

int sandbox_open_root(const struct sandbox *s, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	SCOPED(fd_close) int pidfd = -1;
	const char *record = sandbox_init_path(&a, s);

	if (!file_exists(record))
		record = sandbox_process_path(&a, s);

	const char *process = file_read(&a, record, KIB, NULL, e);
	if (!process || !process_find(record, &pidfd, e))
		return -1;

	const char *path = arena_printf(&a, "/proc/%ld/root", strtol(process, NULL, 10));
	int root = open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
	if (root < 0)
		err_errno(e, "cannot open its files");
	if (pidfd < 0 || process_await(pidfd, 0)) { /* so the PID may be another's */
		err_set(e, ERR_TRY_AGAIN, "it has just stopped");
		fd_close(&root);
	}
	return root;
}

int sandbox_open_inside(int root, const char *path, int flags)
{
	struct open_how how = { .flags = (unsigned)flags | O_CLOEXEC, .resolve = RESOLVE_IN_ROOT };

	return (int)syscall(SYS_openat2, root, path, &how, sizeof how);
}

const char *sandbox_read_inside(struct arena *a, int root, const char *path)
{
	SCOPED(fd_close) int fd = sandbox_open_inside(root, path, O_RDONLY | O_NONBLOCK);
	struct err unreadable;

	return fd < 0 ? NULL : fd_read_all(a, fd, MIB, NULL, &unreadable);
}

struct strings sandbox_agent_addresses(struct arena *a, const struct sandbox *s, int root)
{
	const char *text = sandbox_read_inside(a, root, agent_conf_path(a, s->tag));
	struct err unreadable;
	const json_t *conf = text ? json_parse(a, text, strlen(text), &unreadable) : NULL;

	return json_to_strings(a, json_object_get(conf, "api-addresses"));
}

static bool restart_agent(const struct sandbox *s, int root, int pidfd, struct err *e)
{
	const struct sandbox_driver *driver = sandbox_driver(s);

	if (!driver->find_supervisor)
		return process_signal(pidfd, SIGHUP, e);

	SCOPED(fd_close) int supervisor = driver->find_supervisor(root);
	return supervisor < 0 || process_signal(supervisor, SIGHUP, e);
}

static bool redirect_agent(const struct sandbox *s, int pidfd, struct strings api_addresses,
			   struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	SCOPED(fd_close) int root = sandbox_open_root(s, e);
	const char *conf = agent_conf_path(&a, s->tag);
	if (root < 0)
		return false;

	/* One that can reach a member learns of the others, and must not lose its hook for that. */
	STRINGS_EACH (known, sandbox_agent_addresses(&a, s, root))
		if (strings_contain(api_addresses, known))
			return true;

	SCOPED(fd_close)
	int directory = sandbox_open_inside(root, path_parent(&a, conf), O_PATH | O_DIRECTORY);
	if (directory < 0)
		return err_errno(e, "cannot open its %s", path_parent(&a, conf));

	const char *path = arena_printf(&a, "/proc/self/fd/%d/%s", directory, path_base(conf));
	return file_replace(path, s->agent_conf, strlen(s->agent_conf), 0600, SURVIVES_CRASH, e) &&
	       restart_agent(s, root, pidfd, e);
}

bool sandbox_redirect(struct arena *a, struct sandbox *s, struct strings api_addresses,
		      struct err *e)
{
	json_t *conf = json_parse(a, s->agent_conf, strlen(s->agent_conf), e);
	if (!conf)
		return false;
	json_t *wanted = json_keep(a, json_from_strings(api_addresses));
	if (json_equal(json_object_get(conf, "api-addresses"), wanted))
		return true;
	json_object_set(conf, "api-addresses", wanted);
	s->agent_conf = arena_printf(a, "%s\n", json_text(a, conf));

	/* The record changes last, so that an interrupted move is done again. */
	SCOPED(fd_close) int pidfd = -1;
	return sandbox_process(s, &pidfd, e) &&
	       (pidfd < 0 || redirect_agent(s, pidfd, api_addresses, e)) && sandbox_write(s, e);
}
