/* Tells machines where their controller has moved to. */

#include <fcntl.h>
#include <linux/openat2.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/file.h"
#include "base/process.h"
#include "cloud/local/sandbox.h"

/* Goes through the machine's own view, where its overlays notice and its links stay inside. */
static int open_inside(const struct sandbox *s, int pidfd, const char *directory, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const char *process = file_read(&a, sandbox_process_path(&a, s), KIB, NULL, e);
	if (!process)
		return -1;
	const char *root_path = arena_printf(&a, "/proc/%ld/root", strtol(process, NULL, 10));
	SCOPED(fd_close) int root = open(root_path, O_PATH | O_DIRECTORY | O_CLOEXEC);
	if (process_await(pidfd, 0)) { /* so the PID may be another's */
		err_set(e, ERR_TRY_AGAIN, "it has just stopped");
		return -1;
	}
	struct open_how how = { .flags = O_PATH | O_DIRECTORY | O_CLOEXEC,
				.resolve = RESOLVE_IN_ROOT };
	int fd = root < 0 ? -1 : (int)syscall(SYS_openat2, root, directory, &how, sizeof how);
	if (fd < 0)
		err_errno(e, "cannot open its %s", directory);
	return fd;
}

/* An agent that can reach one member learns of the others, and must not lose its hook for that. */
static bool knows_one_of(int directory, const char *name, struct strings api_addresses)
{
	SCOPED(arena_free) struct arena a = { 0 };
	SCOPED(fd_close)
	int fd = openat(directory, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	struct err unreadable;
	const char *text = fd < 0 ? NULL : fd_read_all(&a, fd, MIB, NULL, &unreadable);
	const json_t *conf = text ? json_parse(&a, text, strlen(text), &unreadable) : NULL;

	JSON_EACH (address, json_object_get(conf, "api-addresses"))
		if (strings_contain(api_addresses, json_string_value(address)))
			return true;
	return false;
}

static bool redirect_agent(const struct sandbox *s, int pidfd, struct strings api_addresses,
			   struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const char *conf = agent_conf_path(&a, s->tag);
	SCOPED(fd_close) int directory = open_inside(s, pidfd, path_parent(&a, conf), e);
	if (directory < 0)
		return false;
	if (knows_one_of(directory, path_base(conf), api_addresses))
		return true;
	const char *path = arena_printf(&a, "/proc/self/fd/%d/%s", directory, path_base(conf));
	return file_replace(path, s->agent_conf, strlen(s->agent_conf), 0600, SURVIVES_CRASH, e) &&
	       process_signal(pidfd, SIGHUP, e);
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
