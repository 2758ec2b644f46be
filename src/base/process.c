#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/cancel.h"
#include "base/clock.h"
#include "base/file.h"

#define OUTPUT_LIMIT (16 * MIB)
#define OUTPUT_TAIL 600
#define STANDARD_PATH "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
#define SMALL_FILE (4 * KIB)
/* A killed process may still have filesystems to flush. */
#define KILL_TIMEOUT MINUTE
/* In /proc/PID/stat, counted from the field after the command's name. */
#define START_TIME_FIELD 19

static void arrange_descriptors(posix_spawn_file_actions_t *actions, const struct spawn *spawn)
{
	int count = (int)spawn->passed.count;
	/* Passed descriptors go by way of numbers above all others, so that none is overwritten. */
	int spare = (int)max_i64(FIRST_PASSED_FD + count, spawn->output + 1);
	for (int i = 0; i < count; i++)
		spare = (int)max_i64(spare, spawn->passed.fds[i] + 1);
	for (int i = 0; i < count; i++)
		posix_spawn_file_actions_adddup2(actions, spawn->passed.fds[i], spare + i);

	if (spawn->output)
		posix_spawn_file_actions_adddup2(actions, spawn->output, STDOUT_FILENO);
	else
		posix_spawn_file_actions_addopen(actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
	posix_spawn_file_actions_adddup2(actions, STDOUT_FILENO, STDERR_FILENO);
	posix_spawn_file_actions_addopen(actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);

	for (int i = 0; i < count; i++)
		posix_spawn_file_actions_adddup2(actions, spare + i, FIRST_PASSED_FD + i);
	posix_spawn_file_actions_addclosefrom_np(actions, FIRST_PASSED_FD + count);
}

static void arrange_signals(posix_spawnattr_t *attributes, bool new_session)
{
	sigset_t signals;
	sigemptyset(&signals);
	posix_spawnattr_setsigmask(attributes, &signals);
	sigfillset(&signals);
	posix_spawnattr_setsigdefault(attributes, &signals);
	posix_spawnattr_setflags(attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
						     (new_session ? POSIX_SPAWN_SETSID : 0));
}

bool process_spawn(const struct spawn *spawn, pid_t *pid, struct err *e)
{
	SCOPED(posix_spawn_file_actions_destroy) posix_spawn_file_actions_t actions;
	SCOPED(posix_spawnattr_destroy) posix_spawnattr_t attributes;
	posix_spawn_file_actions_init(&actions);
	posix_spawnattr_init(&attributes);
	arrange_descriptors(&actions, spawn);
	arrange_signals(&attributes, spawn->new_session);
	if (spawn->directory)
		posix_spawn_file_actions_addchdir_np(&actions, spawn->directory);

	errno = posix_spawn(pid, spawn->argv[0], &actions, &attributes, (char *const *)spawn->argv,
			    spawn->env ? (char *const *)spawn->env : environ);
	return errno == 0 || err_errno(e, "cannot run %s", spawn->argv[0]);
}

int process_reap(pid_t pid)
{
	int status = 0;
	while (waitpid(pid, &status, 0) < 0)
		if (errno != EINTR)
			return W_EXITCODE(EXIT_FAILURE, 0);
	return status;
}

const char *process_run(struct arena *a, const char *const *argv, const char *name, struct err *e)
{
	SCOPED(fd_close) int output = memfd_create("output", MFD_CLOEXEC);
	pid_t pid = 0;
	size_t length = 0;

	if (output < 0) {
		err_errno(e, "cannot run %s", name);
		return NULL;
	}
	if (!process_spawn(&(struct spawn){ argv, .directory = "/", .output = output }, &pid, e))
		return NULL;

	int status = process_reap(pid);
	lseek(output, 0, SEEK_SET);
	const char *text = fd_read_all(a, output, OUTPUT_LIMIT, &length, e);
	if (!text || status == 0)
		return text ? str_trim(a, text) : NULL;
	return err_null(e, ERR_INTERNAL, "%s %s: %s", name, process_describe_end(a, status),
			str_trim(a, text + max_i64(0, (int64_t)length - OUTPUT_TAIL)));
}

char *process_describe_end(struct arena *a, int wait_status)
{
	if (WIFEXITED(wait_status))
		return arena_printf(a, "exited with status %d", WEXITSTATUS(wait_status));
	const char *name = sigabbrev_np(WTERMSIG(wait_status));
	return name ? arena_printf(a, "was killed by SIG%s", name)
		    : arena_printf(a, "was killed by signal %d", WTERMSIG(wait_status));
}

struct strings process_clean_environment(struct arena *a)
{
	static const char *const kept[] = { "ASAN_OPTIONS", "LSAN_OPTIONS", "UBSAN_OPTIONS" };
	struct strings env = { 0 };
	strings_add(a, &env, "PATH=" STANDARD_PATH);
	for (size_t i = 0; i < COUNT_OF(kept); i++) {
		const char *value = getenv(kept[i]);
		if (value)
			strings_add(a, &env, arena_printf(a, "%s=%s", kept[i], value));
	}
	return env;
}

/* "PID START-TIME BOOT-ID". NULL, with ERR_NOT_FOUND, if there is no such process. */
static char *identify(struct arena *a, pid_t pid, bool *has_ended, struct err *e)
{
	const char *boot = file_read(a, "/proc/sys/kernel/random/boot_id", SMALL_FILE, NULL, e);
	if (!boot) {
		e->code = ERR_INTERNAL;
		return NULL;
	}
	/* Of the main thread, since qemu-user makes up a process's own /proc/PID/stat. */
	const char *stat = file_read(a, arena_printf(a, "/proc/%d/task/%d/stat", pid, pid),
				     SMALL_FILE, NULL, e);
	if (!stat)
		return NULL;
	const char *name_end = strrchr(stat, ')');
	struct strings fields = strings_split(a, name_end ? name_end + 1 : "", " ");
	if (fields.count <= START_TIME_FIELD)
		return err_null(e, ERR_INTERNAL, "cannot read the start time of process %d", pid);
	*has_ended = str_has_word("Z X", fields.items[0]);
	return arena_printf(a, "%d %s %s", pid, fields.items[START_TIME_FIELD], boot);
}

bool process_record(const char *path, pid_t pid, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const char *identity = identify(&a, pid, &(bool){ false }, e);
	return identity && file_replace(path, identity, strlen(identity), 0600, SURVIVES_CRASH, e);
}

bool process_find(const char *path, int *pidfd, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	*pidfd = -1;
	const char *recorded = file_read(&a, path, SMALL_FILE, NULL, e);
	if (!recorded)
		return e->code == ERR_NOT_FOUND;

	/* Open first: if the identity still matches afterwards, the descriptor is that process. */
	pid_t pid = (pid_t)strtol(recorded, NULL, 10);
	SCOPED(fd_close) int fd = process_open(pid);
	if (fd < 0)
		return errno == ESRCH || errno == EINVAL || errno == ENOENT ||
		       err_errno(e, "cannot open process %d", pid);
	const char *current = identify(&a, pid, &(bool){ false }, e);
	if (process_await(fd, 0))
		return true;
	if (!current)
		return e->code == ERR_NOT_FOUND; /* hidden from us, so another user's */
	if (str_eq(current, recorded)) {
		*pidfd = fd;
		fd = -1;
	}
	return true;
}

bool process_recorded(const char *path, pid_t *pid, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	*pid = 0;
	const char *recorded = file_read(&a, path, SMALL_FILE, NULL, e);
	if (!recorded)
		return e->code == ERR_NOT_FOUND;

	pid_t number = (pid_t)strtol(recorded, NULL, 10);
	bool has_ended = false;
	const char *current = identify(&a, number, &has_ended, e);
	/* One that goes while we read gives ESRCH. */
	if (!current)
		return e->code == ERR_NOT_FOUND || (kill(number, 0) != 0 && errno == ESRCH);
	if (!has_ended && str_eq(current, recorded))
		*pid = number;
	return true;
}

int process_open(pid_t pid)
{
	return (int)syscall(SYS_pidfd_open, pid, 0);
}

bool process_signal(int pidfd, int signal, struct err *e)
{
	return syscall(SYS_pidfd_send_signal, pidfd, signal, NULL, 0) == 0 || errno == ESRCH ||
	       err_errno(e, "cannot send SIG%s", sigabbrev_np(signal));
}

bool process_await(int pidfd, int64_t timeout)
{
	return cancel_await(pidfd, POLLIN, clock_steady() + timeout);
}

bool process_stop(int pidfd, int64_t grace, struct err *e)
{
	if (grace > 0 && process_signal(pidfd, SIGTERM, e) && process_await(pidfd, grace))
		return true;
	if (!process_signal(pidfd, SIGKILL, e))
		return false;
	return process_await(pidfd, KILL_TIMEOUT) ||
	       err_set(e, ERR_TIMEOUT, "the process has not ended a minute after SIGKILL");
}
