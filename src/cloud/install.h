/*
 * Puts Geas on a real machine, whichever cloud made it. A script runs there as root, through
 * /bin/sh, and is safe to repeat. Scripts hold secrets: keep them out of argv and of logs.
 */
#pragma once

#include "cloud/provider.h"

/* A script uses the binary that was put here, and deletes it. Otherwise it asks the controller. */
#define INSTALL_STAGED_BINARY "/var/tmp/geas-staged-binary"
/* The controller's directory, on a machine that runs one. */
#define INSTALL_CONTROLLER_DIR JUJU_LIB_DIR "/controller"
/* The controller's own copy of the binary, within its directory. */
#define LOCAL_BINARY "bin/geas"
/* Every service is /etc/systemd/system/jujud-TAG.service. */
#define INSTALL_SERVICE_PREFIX "jujud-"

/*
 * Waits for cloud-init, prepares the machine as docs/machines.md says, checks the binary against
 * `request->binary`, and starts the agent as a systemd service. It tells the controller of each
 * slow step. A controller's machine gets no agent. NULL on failure.
 *
 * Of cloudinit-userdata it applies packages, preruncmd and postruncmd itself, and warns of any
 * other key, unless `cloud_init_has_config` says that cloud-init was given install_cloud_config.
 */
const char *install_script(struct arena *a, const struct instance_request *request,
			   bool cloud_init_has_config, struct err *e);
/* Those other keys, as a #cloud-config; "" if there are none. NULL on failure. */
const char *install_cloud_config(struct arena *a, const struct instance_request *request,
				 struct err *e);
/* For a cloud that takes only user data: a #cloud-config that also runs the script. */
const char *install_user_data(struct arena *a, const struct instance_request *request,
			      struct err *e);
/* Ends once cloud-init has run that. */
const char *install_await_script(struct arena *a);

/* Fails if the controller listens only on its loopback, which no other machine reaches. */
MUST_USE bool install_check_reachable(const struct instance_request *request, struct err *e);

/* Copies a directory's files to INSTALL_CONTROLLER_DIR, with the staged binary, and starts it. */
const char *install_controller_script(struct arena *a, const char *directory, const char *binary,
				      struct err *e);

/* Both run commands around a stop of the controller. The second then starts it, even if it is new.
 */
const char *install_stop_controller_script(struct arena *a, const char *before,
					   const char *afterwards);
const char *install_restart_controller_script(struct arena *a, const char *before,
					      const char *while_stopped);

/* Ways into a machine that runs already. */
struct remote_shell {
	/* Copies a local file to the machine, where only root can read it. */
	bool (*copy)(struct remote_shell *, const char *from, const char *to, struct err *);
	/* As root. The error quotes the end of the script's output. */
	bool (*run)(struct remote_shell *, const char *script, struct err *);
};

/* juju-MODEL-MACHINE, with the end of the model's UUID. */
char *install_hostname(struct arena *a, const struct instance_request *request);
/* One word for /bin/sh. */
char *install_quote(struct arena *a, const char *text);
