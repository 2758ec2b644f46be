#include "base/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"

struct guard {
	int lifeline; /* only we hold it, so the kernel closes it when we die */
	pid_t pid;
};

static _Noreturn void remove_after_parent(int lifeline, const char *path)
{
	sigset_t all;
	struct err e;
	char byte;

	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, NULL);
	setsid();
	dup2(lifeline, STDIN_FILENO);
	close(STDOUT_FILENO);
	closefrom(STDERR_FILENO + 1);
	while (read(STDIN_FILENO, &byte, 1) < 0 && errno == EINTR)
		continue;
	if (!tree_remove(path, &e))
		dprintf(STDERR_FILENO, "WARNING %s\n", e.msg);
	_exit(EXIT_SUCCESS);
}

static void end_guard(void *object)
{
	struct guard *guard = object;

	close(guard->lifeline);
	waitpid(guard->pid, NULL, 0);
}

bool scratch_guard(struct arena *a, const char *path, struct err *e)
{
	struct guard *guard = arena_alloc(a, sizeof *guard);
	int ends[2];

	if (pipe2(ends, O_CLOEXEC) != 0)
		return err_errno(e, "cannot make a pipe");
	*guard = (struct guard){ ends[1], fork() };
	if (guard->pid == 0)
		remove_after_parent(ends[0], path);
	close(ends[0]);
	if (guard->pid < 0) {
		err_errno(e, "cannot start a process");
		close(ends[1]);
		return false;
	}
	arena_defer(a, end_guard, guard);
	return true;
}

/* -1 if another process holds it. */
static int lock(const char *directory)
{
	int fd = open(directory, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);

	if (fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) != 0)
		fd_close(&fd);
	return fd;
}

static void unlock(void *fd)
{
	fd_close(fd);
}

const char *scratch_make(struct arena *a, const char *prefix, struct err *e)
{
	char *directory = arena_printf(a, "%sXXXXXX", prefix);
	int *fd = arena_alloc(a, sizeof *fd);

	if (!mkdtemp(directory)) {
		err_errno(e, "cannot make directory %s", directory);
		return NULL;
	}
	*fd = lock(directory);
	arena_defer(a, unlock, fd);
	return scratch_guard(a, directory, e) ? directory : NULL;
}

bool scratch_sweep(const char *prefix, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const char *parent = path_parent(&a, prefix);
	struct strings names, content;

	if (!dir_list(&a, parent, &names, e))
		return e->code == ERR_NOT_FOUND;
	for (size_t i = 0; i < names.count; i++) {
		const char *path = path_join(&a, parent, names.items[i]);

		/* An empty one may be about to be locked. */
		if (!str_after(names.items[i], path_base(prefix)) ||
		    !dir_list(&a, path, &content, e) || content.count == 0)
			continue;

		SCOPED(fd_close) int fd = lock(path);
		if (fd >= 0 && !tree_remove(path, e))
			return false;
	}
	return true;
}
