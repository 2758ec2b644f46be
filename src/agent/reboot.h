/* The supervisor's part in juju-reboot. */
#pragma once

#include "base/err.h"

/* With this status the agent asks its supervisor to reboot the machine. */
#define AGENT_EXIT_REBOOT 75

/*
 * For the first process of a sandbox, which nothing would boot again if it ended. It kills what is
 * left, and empties /run, which is all that a new boot would change.
 */
MUST_USE bool reboot_sandbox(struct err *e);
/* Asks the machine's init system. */
MUST_USE bool reboot_machine(struct err *e);
