#include "agent/host/launch.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/process.h"

#define GATE_FD FIRST_PASSED_FD
#define SHEBANG_LIMIT 256
#define RECORD_POLL_INTERVAL 100
#define KILL_POLL_INTERVAL 10
#define KILL_TIMEOUT MINUTE

enum child_step {
	STEP_SET_UP,
	STEP_ENTER_DIRECTORY,
	STEP_EXECUTE,
};

struct child_failure {
	enum child_step step;
	int error;
};

static _Noreturn void give_up(int gate, enum child_step step)
{
	struct child_failure failure = { step, errno };
	send(gate, &failure, sizeof failure, MSG_NOSIGNAL);
	_exit(EXIT_FAILURE);
}

/* The agent has threads, so only async-signal-safe calls may be made here. */
static _Noreturn void run_child(const struct launch *launch, int gate)
{
	int nothing = open("/dev/null", O_RDONLY);
	if (setsid() < 0 || nothing < 0 || dup2(nothing, STDIN_FILENO) < 0 ||
	    dup2(launch->out, STDOUT_FILENO) < 0 || dup2(launch->err, STDERR_FILENO) < 0 ||
	    dup2(gate, GATE_FD) < 0 || fcntl(GATE_FD, F_SETFD, FD_CLOEXEC) < 0)
		give_up(gate, STEP_SET_UP);
	closefrom(GATE_FD + 1);

	for (int number = 1; number < NSIG; number++)
		signal(number, SIG_DFL);
	sigset_t none;
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);

	/* If the agent dies before it has recorded this process, the gate closes unopened. */
	char go;
	if (read(GATE_FD, &go, sizeof go) != sizeof go)
		_exit(EXIT_FAILURE);
	if (chdir(launch->directory) != 0)
		give_up(GATE_FD, STEP_ENTER_DIRECTORY);
	execve(launch->argv[0], (char *const *)launch->argv, (char *const *)launch->env);
	give_up(GATE_FD, STEP_EXECUTE);
}

static bool read_head(const char *path, char head[SHEBANG_LIMIT + 1])
{
	SCOPED(fd_close) int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	return fd >= 0 && read(fd, head, SHEBANG_LIMIT) >= 0;
}

/* Checked first, since with #!/usr/bin/env the script would start, and fail obscurely. */
static bool check_line_ends(const char *path, struct err *e)
{
	char head[SHEBANG_LIMIT + 1] = "";
	if (read_head(path, head) && str_after(head, "#!") && head[strcspn(head, "\r\n")] == '\r')
		return err_set(e, ERR_NOT_VALID, "cannot run %s: it has Windows (CRLF) line ends",
			       path);
	return true;
}

/* The kernel blames a script for whatever is wrong with its #! line. */
static bool explain_bad_script(const char *path, int error, struct err *e)
{
	char head[SHEBANG_LIMIT + 1] = "";
	bool readable = read_head(path, head);
	const char *interpreter = str_after(head, "#!");

	if (readable && error == ENOEXEC && !interpreter)
		return err_set(e, ERR_NOT_VALID,
			       "cannot run %s: it neither begins with #! nor is a program for this "
			       "machine",
			       path);
	if (error == ENOENT && interpreter)
		return err_set(e, ERR_NOT_FOUND, "cannot run %s: its interpreter %.*s is missing",
			       path, (int)strcspn(interpreter, "\n"), interpreter);
	errno = error;
	return err_errno(e, "cannot run %s", path);
}

/* Lets the child go on, and waits for its exec to close the gate. */
static bool open_gate(const struct launch *launch, int gate, struct err *e)
{
	send(gate, "", 1, MSG_NOSIGNAL);
	struct child_failure failure;
	if (TEMP_FAILURE_RETRY(read(gate, &failure, sizeof failure)) != sizeof failure)
		return true;

	errno = failure.error;
	switch (failure.step) {
	case STEP_SET_UP:
		return err_errno(e, "cannot start a process");
	case STEP_ENTER_DIRECTORY:
		return err_errno(e, "cannot enter %s", launch->directory);
	case STEP_EXECUTE:
		return explain_bad_script(launch->argv[0], failure.error, e);
	}
	abort();
}

bool launch_process(const struct launch *launch, pid_t *pid, struct err *e)
{
	int ends[2];
	if (!check_line_ends(launch->argv[0], e))
		return false;
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
		return err_errno(e, "cannot start a process");
	SCOPED(fd_close) int gate = ends[0];

	pid_t child = fork();
	if (child == 0)
		run_child(launch, ends[1]);
	if (child < 0)
		err_errno(e, "cannot start a process");
	close(ends[1]);
	if (child < 0)
		return false;

	if (process_record(launch->record, child, e) && open_gate(launch, gate, e)) {
		*pid = child;
		return true;
	}
	kill(child, SIGKILL);
	process_reap(child);
	return false;
}

/* Whether it found a member that is not in `killed` yet. */
static bool kill_new_members(struct arena *a, pid_t session, struct strings *killed)
{
	struct err ignored;
	struct strings names;
	size_t known = killed->count;
	if (!dir_list(a, "/proc", &names, &ignored))
		return false;

	STRINGS_EACH (name, names) {
		int64_t pid = 0;
		if (str_to_int(name, &pid) && !strings_contain(*killed, name) &&
		    getsid((pid_t)pid) == session && kill((pid_t)pid, SIGKILL) == 0)
			strings_add(a, killed, name);
	}
	return killed->count > known;
}

void launch_kill(pid_t leader)
{
	/* To kill(2), the groups 0 and 1 mean our own and everybody. */
	if (leader <= 1)
		return;
	kill(-leader, SIGKILL);

	/* Programs such as timeout(1) start a process group of their own. */
	SCOPED(arena_free) struct arena a = { 0 };
	struct strings killed = { 0 };
	while (kill_new_members(&a, leader, &killed))
		continue;
}

bool launch_kill_recorded(const char *record, struct err *e)
{
	int64_t deadline = clock_steady() + KILL_TIMEOUT;
	pid_t pid = 0;

	while (process_recorded(record, &pid, e)) {
		if (pid == 0)
			return true;
		if (clock_steady() > deadline)
			return err_set(e, ERR_TIMEOUT,
				       "the process has not ended a minute after SIGKILL");
		/* It may not lead a session yet. */
		kill(pid, SIGKILL);
		launch_kill(pid);
		poll(NULL, 0, KILL_POLL_INTERVAL);
	}
	return false;
}

bool launch_await_kill(const char *record, int64_t patience, struct err *e)
{
	/* The record is watched, and not the process, whose session outlives it for a moment. */
	int64_t deadline = clock_steady() + patience;
	while (file_exists(record) && clock_steady() < deadline)
		poll(NULL, 0, RECORD_POLL_INTERVAL);
	return launch_kill_recorded(record, e);
}
