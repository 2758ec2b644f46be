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

static bool restart_agent_with_conf(const struct sandbox *s, int pidfd, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const char *conf = agent_conf_path(&a, s->tag);
	SCOPED(fd_close) int directory = open_inside(s, pidfd, path_parent(&a, conf), e);
	if (directory < 0)
		return false;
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
	       (pidfd < 0 || restart_agent_with_conf(s, pidfd, e)) && sandbox_write(s, e);
}
