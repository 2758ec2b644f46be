#include "agent/host/debug_hook.h"

#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include "agent/host/debug_session.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/process.h"
#include "spec/script.h"

#define EXIT_USAGE 2
#define WINDOW_PATIENCE (10 * SECOND)

/* What bash reads in place of ~/.bashrc. */
static const char shell_start[] = "export -p >\"$JUJU_DEBUG/env.sh\"\n"
				  "cat \"$JUJU_DEBUG/welcome\"\n"
				  "PS1='$JUJU_UNIT_NAME:$JUJU_DISPATCH_PATH % '\n";

struct held_hook {
	struct arena *arena;
	const char *unit, *title;
	const char *directory; /* JUJU_DEBUG */
	const char *at;        /* JUJU_DEBUG_AT, or "" for a shell */
	const char *program;   /* "" if the charm has none for it */
};

static struct sockaddr_un address_of(const char *path)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };

	memcpy(address.sun_path, path, strnlen(path, sizeof address.sun_path - 1));
	return address;
}

/* The window */

int debug_window_main(int argc, char **argv)
{
	const char *terminal = ttyname(STDIN_FILENO);
	if (argc != 2 || !terminal)
		return EXIT_USAGE;

	struct sockaddr_un address = address_of(argv[1]);
	SCOPED(fd_close) int hook = socket(AF_UNIX, SOCK_SEQPACKET, 0);

	/* A terminal controls one session at a time. Whoever gives it up gets a SIGHUP. */
	signal(SIGHUP, SIG_IGN);
	if (ioctl(STDIN_FILENO, TIOCNOTTY) != 0 ||
	    connect(hook, (struct sockaddr *)&address, sizeof address) != 0 ||
	    !fd_write_all(hook, terminal, strlen(terminal)))
		return EXIT_FAILURE;

	char nothing;
	return read(hook, &nothing, sizeof nothing) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* Gives a connection to the window's process, or -1. The window lasts as long as that does. */
static int open_window(const struct held_hook *h, struct err *e)
{
	const char *path = path_join(h->arena, h->directory, "window");
	const char *self = arena_printf(h->arena, "/proc/%d/exe", getpid());
	struct sockaddr_un address = address_of(path);
	SCOPED(fd_close) int listener = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);

	if (bind(listener, (struct sockaddr *)&address, sizeof address) != 0 ||
	    listen(listener, 1) != 0) {
		err_errno(e, "cannot listen on %s", path);
		return -1;
	}
	if (!debug_session_add_window(h->unit, h->title, STRINGS_OF(self, ROLE_DEBUG_WINDOW, path),
				      e))
		return -1;

	bool called = poll(&(struct pollfd){ listener, POLLIN }, 1, WINDOW_PATIENCE) > 0;
	int window = called ? accept4(listener, NULL, NULL, SOCK_CLOEXEC) : -1;
	if (window < 0)
		err_set(e, ERR_INTERNAL, "its tmux window did not answer");
	return window;
}

/* The agent made us a session's leader, so opening the terminal makes it our controlling one. */
static int borrow_terminal(int window, struct err *e)
{
	char name[PATH_MAX] = "";
	int terminal =
		read(window, name, sizeof name - 1) > 0 ? open(name, O_RDWR | O_CLOEXEC) : -1;

	if (terminal < 0)
		err_errno(e, "cannot open the terminal of its tmux window");
	return terminal;
}

/* The session's end */

/* To the agent that is an interruption: it kills what we started, and runs the hook again. */
static void interrupt(UNUSED int number)
{
	kill(getpid(), SIGTERM);
}

static void *interrupt_after_session(void *unit)
{
	debug_session_await_end(unit);
	interrupt(SIGHUP);
	return NULL;
}

/* The hook */

static bool write_shell_files(const struct held_hook *h, struct err *e)
{
	struct arena *a = h->arena;
	const char *program = str_after(h->program, getenv("JUJU_CHARM_DIR"));
	const char *welcome = arena_printf(
		a,
		"%s of %s is held here. This shell has its environment and tools.\n\n"
		"  %-24s %s\n"
		"  %-24s ends it, with the last command's status: any but 0 fails it\n"
		"  %-24s ends the session; a hook that is held then runs as usual\n\n"
		"Nothing runs unless you run it. Other hooks on this machine wait meanwhile.\n\n",
		h->title, h->unit, program ? arena_printf(a, ".%s", program) : "(no script)",
		program ? "runs it" : "the charm does not handle it", "exit", "Ctrl-a d");

	return file_replace(path_join(a, h->directory, "welcome"), welcome, strlen(welcome), 0600,
			    SURVIVES_CRASH, e) &&
	       file_replace(path_join(a, h->directory, "init.sh"), shell_start, strlen(shell_start),
			    0600, SURVIVES_CRASH, e);
}

/* Gives the wait status. */
static int run_on_terminal(const char *const *argv, int terminal)
{
	SCOPED(fd_close) int complaints = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, FIRST_PASSED_FD);
	pid_t child = fork();

	if (child < 0)
		return W_EXITCODE(CANNOT_EXECUTE, 0);
	if (child == 0) {
		for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
			dup2(terminal, stream);
		execv(argv[0], (char *const *)argv);
		dprintf(complaints, "cannot run %s: %m\n", argv[0]);
		_exit(CANNOT_EXECUTE);
	}
	signal(SIGINT, SIG_IGN); /* the terminal sends these to the child too */
	signal(SIGQUIT, SIG_IGN);

	pthread_t watcher;
	pthread_create(&watcher, NULL, interrupt_after_session, getenv("JUJU_UNIT_NAME"));
	return process_reap(child);
}

static int hold(const struct held_hook *h, int terminal)
{
	const char *shell[] = { "/bin/bash", "--init-file",
				path_join(h->arena, h->directory, "init.sh"), NULL };
	const char *charm[] = { h->program, NULL };

	setenv("JUJU_DEBUG", h->directory, true);
	if (*h->at)
		setenv("JUJU_DEBUG_AT", h->at, true);
	signal(SIGHUP, interrupt);

	int status = run_on_terminal(*h->at ? charm : shell, terminal);

	/* A shell may see the terminal close before we do, and its status then is no verdict. */
	if (!isatty(terminal))
		interrupt(SIGHUP);
	if (status != 0 && status != W_EXITCODE(CANNOT_EXECUTE, 0))
		fprintf(stderr, "it %s under %s\n", process_describe_end(h->arena, status),
			*h->at ? "debug-code" : "debug-hooks");
	return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE;
}

static int run_as_usual(const struct held_hook *h, struct err *e)
{
	fprintf(stderr, "not debugging %s: %s\n", h->title, e->msg);
	if (!tree_remove(h->directory, e))
		fprintf(stderr, "%s\n", e->msg);
	if (!*h->program)
		return getenv("JUJU_ACTION_NAME") ? CANNOT_EXECUTE : EXIT_SUCCESS;
	execl(h->program, h->program, NULL);
	fprintf(stderr, "cannot run %s: %m\n", h->program);
	return CANNOT_EXECUTE;
}

int debug_hook_main(int argc, char **argv)
{
	if (argc != 4 || !getenv("JUJU_UNIT_NAME"))
		return EXIT_USAGE;

	SCOPED(arena_free) struct arena a = { 0 };
	struct held_hook h = {
		.arena = &a,
		.unit = getenv("JUJU_UNIT_NAME"),
		.title = str_or(getenv("JUJU_HOOK_NAME"), getenv("JUJU_DISPATCH_PATH")),
		.directory = argv[1],
		.at = argv[2],
		.program = argv[3],
	};
	struct err e;
	SCOPED(fd_close) int window = write_shell_files(&h, &e) ? open_window(&h, &e) : -1;
	int terminal = window < 0 ? -1 : borrow_terminal(window, &e);

	if (terminal < 0)
		return run_as_usual(&h, &e);
	/* Not a return: closing the window first would hang us up, and lose the status. */
	_exit(hold(&h, terminal));
}
