/*
 * The system cloud: machines are OS images that boot systemd, in namespaces on this host. They are
 * kept as the local cloud's are. docs/system-cloud.md describes one.
 */
#pragma once

#include "cloud/type.h"

extern const struct cloud_type system_cloud_type;

/* Whether this user can run such machines here. The error names all that is missing. No threads. */
MUST_USE bool system_check_host(struct err *e);
struct strings system_caveats(struct arena *a);

/* The roles that boot a machine, boot it again, and remove its files. */
#define ROLE_SYSTEM_BOOT "internal-system"
#define ROLE_SYSTEM_REBOOT "internal-system-reboot"
#define ROLE_SYSTEM_ERASE "internal-system-erase"
int system_boot_main(int argc, char **argv);
int system_reboot_main(int argc, char **argv);
int system_erase_main(int argc, char **argv);
