/* Other processes: starting them, and finding them again without trusting a bare PID. */
#pragma once

#include <sys/types.h>

#include "base/err.h"
#include "base/str.h"

/* The number that the first of a spawn's passed descriptors gets. */
#define FIRST_PASSED_FD 3

/* The child has default signals, /dev/null as input, and no descriptor but those given here. */
struct spawn {
	const char *const *argv; /* ends with NULL; argv[0] is the program's path */
	const char *const *env;  /* ends with NULL; NULL passes on our own */
	const char *directory;   /* NULL keeps ours */
	int output;              /* becomes stdout and stderr; 0 discards them */
	struct {
		const int *fds;
		size_t count;
	} passed;
	bool new_session; /* out of reach of our terminal and its signals */
};

/* Safe in any thread. */
MUST_USE bool process_spawn(const struct spawn *spawn, pid_t *pid, struct err *e);
/* Waits for a child, and gives its wait status. */
int process_reap(pid_t pid);
/*
 * Runs a program from "/" to its end, and gives what it printed, trimmed. If it fails, this is
 * NULL, and the error has `name` and the end of that output.
 */
const char *process_run(struct arena *a, const char *const *argv, const char *name, struct err *e);
/* "exited with status 3", "was killed by SIGSEGV" */
char *process_describe_end(struct arena *a, int wait_status);

/* PATH and the sanitizers' options, for a process that must not inherit the user's variables. */
struct strings process_clean_environment(struct arena *a);

/* Stores the PID with its start time and the boot's ID, which no later process shares. */
MUST_USE bool process_record(const char *path, pid_t pid, struct err *e);
/* A pidfd for the recorded process, or -1 there if it has ended or was never recorded. */
MUST_USE bool process_find(const char *path, int *pidfd, struct err *e);
/* Its PID instead, or 0, for callers that must run before Linux 5.3, which has no pidfds. */
MUST_USE bool process_recorded(const char *path, pid_t *pid, struct err *e);

/* A pidfd, or -1 with errno set. */
int process_open(pid_t pid);
/* A process that has ended already is no error. */
MUST_USE bool process_signal(int pidfd, int signal, struct err *e);
/* Whether the process ended within the time. */
bool process_await(int pidfd, int64_t timeout);
/* SIGTERM, then SIGKILL after `grace`; at once if that is 0. Returns when it has ended. */
MUST_USE bool process_stop(int pidfd, int64_t grace, struct err *e);
