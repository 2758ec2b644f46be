/* A machine's filesystem. Its first process builds it, as root of the machine's namespaces. */
#pragma once

#include "cloud/local/sandbox.h"

/* Outside the namespaces, before the first boot: its directories, and its agent's binary. */
MUST_USE bool root_create(const struct sandbox *s, struct err *e);
MUST_USE bool root_remove(const struct sandbox *s, struct err *e);
/* From the end of the first to the start of the second. */
bool root_is_whole(const struct sandbox *s);
/* Mounts the image, the kernel's filesystems and the devices, and moves into them. */
MUST_USE bool root_enter(const struct sandbox *s, bool unified_cgroups, struct err *e);

/* These work inside, where the image's links lead nowhere else. */
MUST_USE bool root_personalise(const struct sandbox *s, struct err *e);
MUST_USE bool root_prepare_boot(const char *resolv_conf, struct err *e);
MUST_USE bool root_put_agent_conf(const struct sandbox *s, struct err *e);
