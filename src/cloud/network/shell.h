/* Ways onto a controller's private network, for the user who bootstrapped it. */
#pragma once

#include "base/err.h"
#include "base/str.h"

/* Holds the controller's directory, for a command that is on its network already. */
#define SHELL_VARIABLE "GEAS_SHELL"

/*
 * Runs a command there as a guest of its own, with the host's files. `argv` ends with NULL, and
 * `endpoints` are as for guest_forward. The caller must have no threads.
 */
MUST_USE bool network_shell(const char *controller_dir, struct strings endpoints,
			    const char *const *argv, int *wait_status, struct err *e);

/*
 * OpenSSH's ProxyCommand, with ProxyUseFdpass, given the controller's directory, a host and a port.
 * The host may have an sshd of its own on every address, and then reaches no machine's.
 */
#define ROLE_SSH_PROXY "internal-ssh-proxy"
int ssh_proxy_main(int argc, char **argv);
