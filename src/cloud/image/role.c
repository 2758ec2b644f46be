#include "cloud/image/role.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/cancel.h"
#include "base/file.h"
#include "base/process.h"

/* It is this very program, even if the file has since been replaced or removed. */
#define OWN_PROGRAM "/proc/self/exe"
#define OUTPUT_LIMIT MIB
/* The exit status is this plus the error's code, clear of what a sanitizer exits with. */
#define FIRST_ERROR_STATUS 64

static int await_child(pid_t pid)
{
	SCOPED(fd_close) int pidfd = process_open(pid);

	if (pidfd >= 0 && !cancel_await(pidfd, POLLIN, INT64_MAX))
		kill(pid, SIGKILL);
	return process_reap(pid);
}

const char *role_run(struct arena *a, struct strings args, const int *fds, size_t fd_count,
		     struct err *e)
{
	SCOPED(fd_close) int output = memfd_create("output", MFD_CLOEXEC);
	const char **argv = arena_array(a, args.count + 2, sizeof *argv);
	pid_t pid = 0;

	if (output < 0) {
		err_errno(e, "cannot start a process");
		return NULL;
	}
	argv[0] = OWN_PROGRAM;
	memcpy(argv + 1, args.items, args.count * sizeof *argv);
	if (!process_spawn(&(struct spawn){ argv, .output = output, .passed = { fds, fd_count } },
			   &pid, e))
		return NULL;

	int status = await_child(pid);
	lseek(output, 0, SEEK_SET);
	const char *text = fd_read_all(a, output, OUTPUT_LIMIT, NULL, e);
	if (!text || status == 0)
		return text;
	if (WIFEXITED(status) && WEXITSTATUS(status) > FIRST_ERROR_STATUS &&
	    WEXITSTATUS(status) <= FIRST_ERROR_STATUS + ERR_WAIT)
		return err_null(e, WEXITSTATUS(status) - FIRST_ERROR_STATUS, "%s", text);
	return err_null(e, ERR_INTERNAL, "%s %s%s%s", args.items[0],
			process_describe_end(a, status), *text ? ": " : "", text);
}

void role_exit(bool ok, const struct err *e)
{
	if (!ok)
		dprintf(STDERR_FILENO, "%s", e->msg);
	_exit(ok ? EXIT_SUCCESS : FIRST_ERROR_STATUS + (int)e->code);
}
