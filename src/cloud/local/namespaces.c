#include "cloud/local/namespaces.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <sys/mount.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/buf.h"
#include "base/file.h"
#include "base/process.h"
#include "cloud/local/local.h"

#define NAMESPACES (CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWUTS | CLONE_NEWIPC)
#define PROC_FILE_LIMIT (64 * KIB)

static const struct {
	const char *name, *forbidding, *allowing;
} switches[] = {
	{ "user.max_user_namespaces", "0", "15000" },
	{ "kernel.unprivileged_userns_clone", "0", "1" },
	{ "kernel.apparmor_restrict_unprivileged_userns", "1", "0" },
};

static const char *sysctl_value(struct arena *a, const char *name)
{
	char *path = arena_printf(a, "/proc/sys/%s", name);
	*strchrnul(path, '.') = '/';
	struct err absent;
	return str_trim(a, str_or(file_read(a, path, PROC_FILE_LIMIT, NULL, &absent), ""));
}

static const char *remedy(struct arena *a, int cause)
{
	for (size_t i = 0; i < COUNT_OF(switches); i++)
		if (str_eq(sysctl_value(a, switches[i].name), switches[i].forbidding))
			return arena_printf(a, "Allow them with `sudo sysctl -w %s=%s`",
					    switches[i].name, switches[i].allowing);
	if (cause == ENOSPC)
		return "Raise the limits that `sysctl user` shows, such as user.max_user_namespaces";
	return "In a container, allow nesting: `security.nesting=true` for LXD, `--privileged` "
	       "for Docker";
}

static bool forbidden(int cause, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	if (cause == ENOSYS)
		return err_set(e, ERR_NOT_SUPPORTED, "local machines need Linux 5.12 or later");
	return err_set(e, ERR_NOT_SUPPORTED,
		       "local machines need user namespaces, which are forbidden here (%s)\n%s.",
		       cause == ENOSPC ? "the limit is reached" : strerror(cause),
		       remedy(&a, cause));
}

pid_t namespaces_fork(unsigned long more, struct err *e)
{
	unsigned long flags = NAMESPACES | more | SIGCHLD;
#ifdef __s390__
	pid_t pid = (pid_t)syscall(SYS_clone, 0UL, flags, 0UL, 0UL, 0UL);
#else
	pid_t pid = (pid_t)syscall(SYS_clone, flags, 0UL, 0UL, 0UL, 0UL);
#endif
	if (pid >= 0)
		return pid;
	if (errno == EAGAIN || errno == ENOMEM)
		err_errno(e, "cannot start a process");
	else
		forbidden(errno, e);
	return -1;
}

static bool write_proc(struct arena *a, pid_t pid, const char *name, const char *text,
		       struct err *e)
{
	const char *path = arena_printf(a, "/proc/%d/%s", pid, name);
	SCOPED(fd_close) int fd = open(path, O_WRONLY | O_CLOEXEC);
	return (fd >= 0 && fd_write_all(fd, text, strlen(text))) ||
	       err_errno(e, "cannot write %s", path);
}

/* We may be in a container ourselves, so "every ID" is what our own map holds. */
static bool map_every_id(struct arena *a, pid_t child, const char *name, struct err *e)
{
	const char *own = file_read(a, path_join(a, "/proc/self", name), PROC_FILE_LIMIT, NULL, e);
	if (!own)
		return false;
	SCOPED(buf_free) struct buf map = { 0 };
	struct strings numbers = strings_split(a, own, " \n");
	for (size_t i = 0; i + 2 < numbers.count; i += 3)
		buf_printf(&map, "%s %s %s\n", numbers.items[i], numbers.items[i],
			   numbers.items[i + 2]);
	return write_proc(a, child, name, buf_text(&map), e);
}

bool namespaces_map_ids(pid_t child, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	if (geteuid() == 0)
		return map_every_id(&a, child, "uid_map", e) &&
		       map_every_id(&a, child, "gid_map", e);
	return write_proc(&a, child, "setgroups", "deny", e) &&
	       write_proc(&a, child, "uid_map", arena_printf(&a, "0 %u 1", geteuid()), e) &&
	       write_proc(&a, child, "gid_map", arena_printf(&a, "0 %u 1", getegid()), e);
}

/* This takes the newest system call that a sandbox needs. */
static bool make_mounts_private(void)
{
	struct mount_attr change = { .propagation = MS_PRIVATE };
	return mount_setattr(AT_FDCWD, "/", AT_RECURSIVE, &change, sizeof change) == 0;
}

bool namespaces_detach_mounts(struct err *e)
{
	return make_mounts_private() || forbidden(errno, e);
}

/* AppArmor and container runtimes may allow the namespaces, and refuse what is done in them. */
bool local_check_host(struct err *e)
{
	pid_t child = namespaces_fork(0, e);
	if (child < 0)
		return false;
	if (child == 0) {
		bool ok =
			make_mounts_private() &&
			mount("proc", "/proc", "proc", MS_NOSUID | MS_NODEV | MS_NOEXEC, NULL) == 0;
		_exit(ok ? 0 : errno);
	}
	int status = process_reap(child);
	return status == 0 || forbidden(WIFEXITED(status) ? WEXITSTATUS(status) : EPERM, e);
}
