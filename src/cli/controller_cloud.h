/* The clouds that a controller can be made on, and what the commands need from each. */
#pragma once

#include "cli/client_files.h"
#include "cli/command.h"
#include "controller/daemon.h"

/* A controller as this client knows it, without asking it. */
struct known_controller {
	const char *name;
	const char *uuid;
	const char *juju_data;
	const char *directory; /* $JUJU_DATA/local/NAME, whether or not it exists */
	const struct controller_cloud *cloud;
	/* Unless it is local: its cloud, and the mark of its own machine. */
	struct cloud_spec spec;
	struct mark mark;
	struct strings hosts; /* of its addresses in the client files */
};

/* What bootstrap's flags ask of the controller's machine. Each may be zero. */
struct bootstrap_wishes {
	int port;
	const char *listen_address;
	const char *base;
	json_t *constraints;
	const char *placement;
	struct host_key host_key;
};

struct controller_cloud {
	const char *type;
	const char *first_model; /* made unless --add-model names another; may be NULL */

	/*
	 * Returns once the controller answers, or leaves nothing behind. It completes the seed with
	 * what it knows of the controller's machine.
	 */
	bool (*bootstrap)(struct invocation *, const struct known_controller *,
			  struct controller_seed *seed, const struct bootstrap_wishes *,
			  struct controller_created *, struct err *);
	/* Whether trying to connect is worth the wait. */
	bool (*may_answer)(const struct known_controller *);
	/* What the cloud holds that may be the controller's, whatever its mark. */
	bool (*list)(struct arena *, const struct known_controller *, struct instances *,
		     struct err *);
	/* Without the API: destroys the controller's own machine. cli/kill_plan.h has the rest. */
	bool (*remove)(struct invocation *, const struct known_controller *, struct err *);
};

extern const struct controller_cloud local_cloud;
extern const struct controller_cloud manual_cloud;
extern const struct controller_cloud lxd_cloud;
extern const struct controller_cloud maas_cloud;

/* NULL if no controller can run on that type of cloud. */
const struct controller_cloud *controller_cloud_find(const char *type, struct err *e);

/*
 * `name` may be NULL, for the current controller. This also finds a controller that the
 * client files lack, as after an interrupted bootstrap.
 */
MUST_USE bool known_controller_find(struct invocation *in, const char *name,
				    struct known_controller *controller, struct err *e);
/* Drops it from the client files, unless the name has passed to another controller. */
MUST_USE bool known_controller_forget(struct arena *a, const struct known_controller *controller,
				      struct err *e);
