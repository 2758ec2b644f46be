/* A sandbox's own /proc/uptime, by which charms tell that their machine has rebooted. */
#pragma once

#include <stdint.h>

/*
 * Moves this process, which must have no threads, and its later children to a new time namespace
 * in which the boot was just now. Returns how far clock_steady() went back: 0 if the kernel has no
 * such namespaces, and the host's uptime goes on showing.
 */
int64_t uptime_restart(void);
