/*
 * The short-lived process that boots one sandbox. Its child becomes the machine's supervisor, and
 * is an orphan from then on: no end of the controller can reach it.
 */

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/process.h"
#include "base/uptime.h"
#include "cloud/local/layer.h"
#include "cloud/local/local.h"
#include "cloud/local/namespaces.h"
#include "cloud/local/paths.h"
#include "cloud/local/rootfs.h"

static bool silence_output(struct err *e)
{
	SCOPED(fd_close) int null = open("/dev/null", O_RDWR | O_CLOEXEC);
	return (null >= 0 && dup2(null, STDOUT_FILENO) >= 0 && dup2(null, STDERR_FILENO) >= 0) ||
	       err_errno(e, "cannot open /dev/null");
}

/* Returns only after a failure. */
static bool become_supervisor(const struct rootfs *fs, struct err *e)
{
	const struct sandbox *s = fs->sandbox;
	if (!namespaces_detach_mounts(e) || !rootfs_populate(fs, e) || !rootfs_mount_views(fs, e) ||
	    !rootfs_enter(fs, e) || !silence_output(e))
		return false;
	if (sethostname(s->hostname, strlen(s->hostname)) != 0 || setsid() < 0)
		return err_errno(e, "cannot set up machine %s", s->hostname);
	uptime_restart();

	/* Until it has looked for a signal, the first process of a namespace would lose it. */
	sigset_t orders;
	sigemptyset(&orders);
	sigaddset(&orders, SIGHUP);
	sigaddset(&orders, SIGTERM);
	sigprocmask(SIG_BLOCK, &orders, NULL);

	const char *binary = agent_binary_path(fs->arena, s->tag);
	const char *argv[] = { binary, ROLE_SUPERVISOR, s->tag, NULL };
	const char *env[] = { arena_printf(fs->arena, "PATH=%s",
					   str_or(getenv("PATH"), "/usr/bin")),
			      "HOME=/root", "LANG=C.UTF-8", NULL };
	execve(binary, (char *const *)argv, (char *const *)env);
	return err_errno(e, "cannot run the machine's %s", binary);
}

/* It goes ahead only once it is recorded, so a launcher that dies leaves no unknown process. */
static _Noreturn void run_child(const struct rootfs *fs, int channel)
{
	struct err e = { 0 };
	char go = 0;
	if (read(channel, &go, 1) == 1 && !become_supervisor(fs, &e))
		send(channel, e.msg, strlen(e.msg), MSG_NOSIGNAL);
	_exit(EXIT_FAILURE);
}

/* The child's end closes when it runs the supervisor. Anything that it sends is an error. */
static bool release_child(const struct rootfs *fs, pid_t child, int channel, struct err *e)
{
	if (!namespaces_map_ids(child, e) ||
	    !process_record(sandbox_process_path(fs->arena, fs->sandbox), child, e))
		return false;
	if (send(channel, "", 1, MSG_NOSIGNAL) != 1)
		return err_errno(e, "the sandbox ended at once");
	const char *failure = fd_read_all(fs->arena, channel, sizeof e->msg, NULL, e);
	return failure && (!*failure || err_set(e, ERR_INTERNAL, "%s", failure));
}

static bool launch(const struct rootfs *fs, struct err *e)
{
	int ends[2];
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
		return err_errno(e, "cannot make a socket pair");
	SCOPED(fd_close) int ours = ends[0];
	SCOPED(fd_close) int theirs = ends[1];

	pid_t child = namespaces_fork(0, e);
	if (child < 0)
		return false;
	if (child == 0) {
		close(ours);
		run_child(fs, theirs);
	}
	fd_close(&theirs);
	if (release_child(fs, child, ours, e))
		return true;
	kill(child, SIGKILL);
	process_reap(child);
	return false;
}

static bool boot(const char *controller_dir, const char *id, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	/* The supervisor keeps the lease open, without knowing what it is. */
	if (close_range(SANDBOX_LOCK_FD, SANDBOX_INSTALL_FD, CLOSE_RANGE_CLOEXEC) != 0)
		return err_errno(e, "the sandbox's lock was not passed");
	umask(022);

	struct sandbox s = sandbox_at(&a, controller_dir, id);
	struct local_settings settings;
	const struct rootfs fs = { &a, &s, &settings, path_join(&a, s.directory, "root") };
	return sandbox_read(&a, &s, e) && local_settings_read(&a, controller_dir, &settings, e) &&
	       layer_ensure(controller_dir, &settings, e) && dir_make(s.directory, 0700, e) &&
	       dir_make(fs.root, 0755, e) && launch(&fs, e);
}

int local_sandbox_main(int argc, char **argv)
{
	struct err e = { 0 };
	if (argc != 3)
		err_set(&e, ERR_USAGE, "usage: " ROLE_SANDBOX " CONTROLLER-DIRECTORY INSTANCE");
	else if (boot(argv[1], argv[2], &e))
		return EXIT_SUCCESS;
	fprintf(stderr, "%s\n", e.msg);
	return EXIT_FAILURE;
}
