/* The way into a machine that `geas ssh` takes, for the commands that share it. */
#pragma once

#include "cli/client/session.h"

/* Such a command's options begin with these. */
struct ssh_options {
	bool no_host_key_checks, recursive;
	const char *pty;
	struct strings identities;
};

/* clang-format off */
#define SSH_FLAGS                                                                            \
	{ NULL, 'i', "A private key to try first", AT(struct ssh_options, identities) },     \
	{ "pty", 0, "Use a terminal: true, false or auto", AT(struct ssh_options, pty) },    \
	{ "no-host-key-checks", 0, "Trust any host key",                                     \
	  AT(struct ssh_options, no_host_key_checks) },                                      \
	{ "proxy", 0, "Go through the controller", .unbuilt = true },                        \
	{ "container", 0, "For Kubernetes", .kind = SLOT_TEXT, .unbuilt = true }
/* clang-format on */

struct ssh_login {
	const char *target;   /* [USER@]NAME */
	struct strings words; /* ssh's options and the command; with `as_root`, just a command */
	bool terminal, as_root;
	/* Optional. A sandbox cannot be left again, so there the process ends with the command. */
	void (*before_exit)(const struct ssh_login *login, int status);
};

MUST_USE bool ssh_choose_terminal(const struct ssh_options *options, bool *wanted, struct err *e);
/* Of a machine, a unit or APPLICATION/leader. NULL on failure. */
const char *ssh_find_tag(struct session *s, const char *name, struct err *e);
/* Closes the session, and sets the invocation's exit status to the command's. */
MUST_USE bool ssh_log_in(struct session *s, const struct ssh_login *login, struct err *e);
