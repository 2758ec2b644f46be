/* Running OpenSSH's programs. */
#pragma once

#include "base/err.h"
#include "base/str.h"

/* What ssh exits with when the failure is its own. */
#define SSH_EXIT_FAILURE 255

/* Whoever connects. */
struct ssh_client {
	struct arena *arena;
	const char *directory;      /* has its known_hosts */
	struct strings key_options; /* that offer each of its private keys */
};

/* Adds "-o" and the formatted option. */
PRINTF(3, 4) void openssh_option(struct arena *a, struct strings *argv, const char *fmt, ...);
/* A path as the value of an option. */
char *openssh_quote(struct arena *a, const char *path);

/*
 * Runs argv[0] from PATH, on our terminal, and passes on the signals that would end us. `streams`
 * are its three standard descriptors, or NULL for ours. The status is as a shell would give it.
 */
MUST_USE bool openssh_run(struct arena *a, struct strings argv, const int streams[3], int *status,
			  struct err *e);
int shell_status(int wait_status);

/* [USER@]HOST. `user` is left alone if there is none. */
void openssh_split_user(struct arena *a, const char *text, const char **user, const char **host);

/* Called once, if the program has not ended after two seconds. */
struct openssh_watcher {
	void *context;
	void (*still_runs)(void *context);
};

MUST_USE bool openssh_run_watched(struct arena *a, struct strings argv, const int streams[3],
				  struct openssh_watcher watcher, int *status, struct err *e);
