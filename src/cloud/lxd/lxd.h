/* LXD and Incus, through their REST API. docs/lxd.md describes what a machine and a model become.
 */
#pragma once

#include "cloud/install.h"
#include "cloud/type.h"

extern const struct cloud_type lxd_cloud_type;

/* Where a controller in a container finds the socket of the LXD that runs it. */
#define LXD_CONTROLLER_SOCKET "/var/lib/geas-lxd.socket"

/* Does no I/O. */
struct provider *lxd_open(struct arena *a, const struct cloud_spec *cloud, struct err *e);
/* The way into one of that provider's instances. */
struct remote_shell *lxd_shell(struct arena *a, struct provider *provider, const char *id);

/* The socket of this machine's LXD or Incus, wherever it would be if there were one. */
const char *lxd_local_socket(struct arena *a);

/* These two are the type's `detect` and `enrol`. */
json_t *lxd_detect_remotes(struct arena *a);
json_t *lxd_enrol(struct arena *a, const struct cloud_spec *cloud, struct err *e);

/*
 * Turns the provider to making containers for a machine's agent. They bring their own devices, so
 * the host's profiles stay as they are, and a request must have `nics`.
 */
MUST_USE bool lxd_prepare_host(struct arena *a, struct provider *provider, struct err *e);
/* The bridge for containers that only their host reaches. NULL on failure. */
const char *lxd_private_bridge(struct arena *a, struct provider *provider, struct err *e);
