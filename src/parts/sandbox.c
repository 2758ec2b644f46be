/*
 * Three processes: the command, a role of this program that outlives it long enough to clean up,
 * and the role's child, which is the first process of the sandbox.
 */
#include "parts/sandbox.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/process.h"
#include "cloud/image/id_range.h"
#include "cloud/image/role.h"
#include "cloud/local/layer.h"
#include "cloud/local/namespaces.h"
#include "cloud/local/paths.h"
#include "cloud/local/rootfs.h"

#define SHARE_INSIDE "/run/share"
#define PLAN_LIMIT (16 * MIB)
#define BASE_HAS_THEM 75 /* an exit status of build.sh */

enum {
	PLAN_FD = FIRST_PASSED_FD,
	LOG_FD,
	COMMAND_FD, /* a pidfd */
	LOCK_FD,
};

struct builder {
	struct arena *arena;
	const json_t *plan;
	const char *work, *image;
	struct local_settings settings;
	struct rootfs fs;
};

/* A mount that is made while the host's files are in reach, and placed once they are not. */
struct loan {
	const char *target;
	int tree;
};

struct loans {
	struct loan *items;
	size_t count;
};

static bool take_loans(struct arena *a, const json_t *paths, uint64_t attributes,
		       struct loans *loans, struct err *e)
{
	STRINGS_EACH (target, json_sorted_keys(a, paths)) {
		const char *source = json_get_text(paths, target);
		struct mount_attr change = { .attr_set = attributes };
		int tree = open_tree(AT_FDCWD, source, OPEN_TREE_CLONE | AT_RECURSIVE);

		if (tree < 0 || mount_setattr(tree, "", AT_EMPTY_PATH | AT_RECURSIVE, &change,
					      sizeof change) != 0)
			return err_errno(e, "cannot show %s to the build", source);
		ARENA_PUSH(a, loans->items, loans->count, (struct loan){ target, tree });
	}
	return true;
}

static bool place_loan(struct arena *a, struct loan loan, struct err *e)
{
	struct stat info;

	if (fstat(loan.tree, &info) != 0)
		return err_errno(e, "cannot show %s to the build", loan.target);
	if (!dir_make(S_ISDIR(info.st_mode) ? loan.target : path_parent(a, loan.target), 0755, e))
		return false;
	/* An image's resolv.conf is often a link that leads nowhere. The mount reports any failure.
	 */
	if (access(loan.target, F_OK) != 0) {
		unlink(loan.target);
		mknod(loan.target, S_IFREG | 0644, 0);
	}
	return move_mount(loan.tree, "", AT_FDCWD, loan.target,
			  MOVE_MOUNT_F_EMPTY_PATH | MOVE_MOUNT_T_SYMLINKS) == 0 ||
	       err_errno(e, "cannot show %s to the build", loan.target);
}

/* By relative names, which need no quoting among the options. */
static bool mount_image(const struct builder *b, struct err *e)
{
	static const char options[] =
		"userxattr,index=off,volatile,lowerdir=image,upperdir=changes,workdir=overlay";

	return (chdir(b->work) == 0 && symlink(b->image, "image") == 0 &&
		mkdir("changes", 0755) == 0 && mkdir("overlay", 0700) == 0 &&
		mount("overlay", b->fs.root, "overlay", 0, options) == 0) ||
	       err_errno(e, "cannot mount an overlay on the image");
}

static bool enter(const struct builder *b, struct err *e)
{
	struct arena *a = b->arena;
	struct loans loans = { 0 };

	if (!namespaces_detach_mounts(e) ||
	    !take_loans(a, json_object_get(b->plan, "lent"), MOUNT_ATTR_RDONLY, &loans, e) ||
	    !take_loans(a, json_object_get(b->plan, "copies"), 0, &loans, e) ||
	    !(b->image ? mount_image(b, e) : rootfs_mount_views(&b->fs, e)) ||
	    !dir_make(rootfs_path(&b->fs, "/sys"), 0755, e) || !rootfs_enter(&b->fs, e) ||
	    !dir_make("/root", 0700, e) || !dir_make("/tmp", 0755, e))
		return false;
	for (size_t i = 0; i < loans.count; i++)
		if (!place_loan(a, loans.items[i], e))
			return false;
	/* Without that capability, a package's own code cannot make a loan writable. */
	return (chmod("/tmp", 01777) == 0 && prctl(PR_CAPBSET_DROP, CAP_SYS_ADMIN) == 0 &&
		chdir(path_join(a, SHARE_INSIDE, json_get_text(b->plan, "start"))) == 0) ||
	       err_errno(e, "cannot enter the build's sandbox");
}

/* Returns only after a failure. */
static void run_script(const struct builder *b, struct err *e)
{
	const char *argv[] = { "/bin/bash", SHARE_INSIDE "/" BUILD_SCRIPT, NULL };
	struct strings env = process_clean_environment(b->arena);

	JSON_EACH_KEY (name, value, json_object_get(b->plan, "environment"))
		strings_add(b->arena, &env,
			    arena_printf(b->arena, "%s=%s", name, json_string_value(value)));
	STRINGS_EACH (setting, STRINGS_OF("HOME=/root", "LANG=C.UTF-8", NULL))
		strings_add(b->arena, &env, setting);
	if (dup2(LOG_FD, STDOUT_FILENO) >= 0 && dup2(LOG_FD, STDERR_FILENO) >= 0 &&
	    close_range(FIRST_PASSED_FD, ~0U, CLOSE_RANGE_CLOEXEC) == 0)
		execve(argv[0], (char *const *)argv, (char *const *)env.items);
	err_errno(e, "cannot run the base's %s", argv[0]);
}

/* It waits until it has IDs. Anything that it sends back is an error. */
static _Noreturn void run_child(const struct builder *b, int channel)
{
	struct err e = { 0 };
	char go = 0;

	if (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && read(channel, &go, 1) == 1) {
		if (enter(b, &e))
			run_script(b, &e);
		send(channel, e.msg, strlen(e.msg), MSG_NOSIGNAL);
	}
	_exit(EXIT_FAILURE);
}

static bool watch_child(const struct builder *b, pid_t child, int channel, struct err *e)
{
	SCOPED(fd_close) int pidfd = process_open(child);
	struct pollfd ends[] = { { pidfd, POLLIN }, { COMMAND_FD, POLLIN } };

	if (!namespaces_map_ids(child, e))
		return false;
	if (pidfd < 0 || send(channel, "", 1, MSG_NOSIGNAL) != 1)
		return err_errno(e, "the build's sandbox ended at once");

	const char *failure = fd_read_all(b->arena, channel, sizeof e->msg, NULL, e);
	if (!failure || *failure)
		return failure && err_set(e, ERR_INTERNAL, "%s", failure);
	if (TEMP_FAILURE_RETRY(poll(ends, COUNT_OF(ends), -1)) < 0)
		return err_errno(e, "cannot wait for the build");
	return ends[0].revents || err_set(e, ERR_STOPPED, "the build was interrupted");
}

static bool run_sandbox(const struct builder *b, struct err *e)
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
		run_child(b, theirs);
	}
	fd_close(&theirs);

	bool ended = watch_child(b, child, ours, e);
	if (!ended)
		kill(child, SIGKILL);

	int status = process_reap(child);
	if (!ended || status == 0)
		return ended;
	return err_set(e, status == W_EXITCODE(BASE_HAS_THEM, 0) ? ERR_ALREADY_EXISTS : ERR_REFUSED,
		       "the build %s", process_describe_end(b->arena, status));
}

/* Whole and on the disk before it has its name, since nothing checks it afterwards. */
static bool keep_result(const struct builder *b, struct err *e)
{
	struct arena *a = b->arena;
	const char *staged = path_join(a, b->work, "result");
	const char *result = json_get_text(b->plan, "result");

	return (mkdir(staged, 0755) == 0 &&
		rename(path_join(a, b->settings.share, "venv"), path_join(a, staged, "venv")) ==
			0 &&
		tree_remove(b->fs.root, e) && syncfs(LOCK_FD) == 0 &&
		rename(staged, result) == 0) ||
	       err_errno(e, "cannot store %s", result);
}

static bool build(struct builder *b, struct err *e)
{
	struct arena *a = b->arena;
	struct sandbox *place = arena_alloc(a, sizeof *place);

	*place = (struct sandbox){ .controller_dir = b->work, .directory = b->work };
	b->fs = (struct rootfs){ a, place, &b->settings, path_join(a, b->work, "root") };
	b->settings.share = path_join(a, b->work, BUILD_SHARE);
	strings_add(a, &b->settings.hidden, json_get_text(b->plan, "hidden"));
	return (b->image ? id_range_enter(e) : layer_ensure(b->work, &b->settings, e)) &&
	       dir_make(b->fs.root, 0755, e) && run_sandbox(b, e) && keep_result(b, e);
}

int build_sandbox_main(UNUSED int argc, UNUSED char **argv)
{
	struct arena a = { 0 };
	struct err e, unremoved;
	size_t length = 0;

	/* A signal from the terminal is for the command. Its end is what stops us. */
	setsid();
	umask(022);

	const char *text = fd_read_all(&a, PLAN_FD, PLAN_LIMIT, &length, &e);
	const json_t *plan = text ? json_parse(&a, text, length, &e) : NULL;
	struct builder b = { &a, plan, json_get_text(plan, "work"), json_get_text(plan, "image") };
	if (!plan)
		role_exit(false, &e);

	bool built = build(&b, &e);
	role_exit(tree_remove(b.work, built ? &e : &unremoved) && built, &e);
}

bool build_sandbox_run(const struct build_sandbox *s, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	SCOPED(fd_close) int plan_fd = memfd_create("plan", MFD_CLOEXEC);
	SCOPED(fd_close) int command = process_open(getpid());
	const json_t *plan =
		json_keep(&a, json_pack("{s:s, s:s, s:s*, s:s, s:s, s:O, s:O, s:O}", "work",
					s->work, "result", s->result, "image", s->image, "hidden",
					s->hidden, "start", s->start, "environment", s->environment,
					"lent", s->lent, "copies", s->copies));

	if (!plan)
		return err_set(e, ERR_NOT_VALID, "the path %s is not UTF-8", s->work);

	const char *text = json_text(&a, plan);
	const int fds[] = { plan_fd, s->log, command, s->lock };
	if (plan_fd < 0 || command < 0 || !fd_write_all(plan_fd, text, strlen(text)) ||
	    lseek(plan_fd, 0, SEEK_SET) != 0)
		return err_errno(e, "cannot start the build");
	return role_run(&a, STRINGS_OF(ROLE_BUILD), fds, COUNT_OF(fds), e) != NULL;
}
