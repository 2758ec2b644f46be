/*
 * A machine's cgroups: one in which its systemd tracks services, and those that hold its limits.
 * systemd gets a version 2 hierarchy wherever the host has one, with or without controllers, since
 * its newer releases take no other.
 */
#pragma once

#include "cloud/local/sandbox.h"

/* Whether this user may make the first. The error's second line is the remedy. */
MUST_USE bool cgroup_check(struct err *e);
bool cgroup_can_limit_memory(void);
/* Which version systemd will get. */
bool cgroup_is_unified(void);

/* Makes them afresh, and moves a process there. A limit that cgroups do not allow is logged. */
MUST_USE bool cgroups_make(const struct sandbox *s, pid_t pid, struct err *e);
/* Those that cgroups_make recorded in the machine's directory. They must be empty. */
MUST_USE bool cgroups_remove(const struct sandbox *s, struct err *e);
