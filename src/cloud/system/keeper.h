/*
 * The process that keeps one machine: its parent, and its member of the network. It stays in the
 * host's network and cgroups. It belongs to no controller process, and runs on without them.
 */
#pragma once

#include "cloud/system/init.h"

/* Its own messages, and those of systemd before the journal runs. */
#define KEEPER_LOG "machine.log"

/*
 * Boots the machine, calls `booted`, and ends when the machine does. SIGTERM shuts that down. It
 * returns only after a failure to boot. `booted` may be NULL.
 */
bool keeper_run(struct boot boot, void (*booted)(void *context), void *context, struct err *e);
