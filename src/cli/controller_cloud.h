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
};

struct controller_cloud {
	const char *name; /* also its type */
	const char *region;
	const char *description;
	const char *first_model; /* made unless --add-model names another; may be NULL */

	/*
	 * Returns once the controller answers, or leaves nothing behind. It completes the seed with
	 * what it knows of the controller's machine. A `port` of 0 lets it choose.
	 */
	bool (*bootstrap)(struct invocation *, const struct known_controller *,
			  struct controller_seed *seed, int port, struct controller_created *,
			  struct err *);
	/* Whether trying to connect is worth the wait. */
	bool (*may_answer)(const struct known_controller *);
	/* What the cloud holds that may be the controller's, whatever its mark. */
	bool (*list)(struct arena *, const struct known_controller *, struct instances *,
		     struct err *);
	/* Without the API: destroys the controller and what carries its mark. Reports the rest. */
	bool (*remove)(struct invocation *, const struct known_controller *, struct err *);
};

extern const struct controller_cloud local_cloud;
/* Ends with NULL. The first is the default. */
extern const struct controller_cloud *const controller_clouds[];

/* NULL on failure, with a suggestion or with word that Juju's cloud is not built. */
const struct controller_cloud *controller_cloud_find(struct arena *a, const char *name,
						     struct err *e);

/*
 * `name` may be NULL, for the current controller. This also finds a local controller that the
 * client files lack, as after an interrupted bootstrap.
 */
MUST_USE bool known_controller_find(struct invocation *in, const char *name,
				    struct known_controller *controller, struct err *e);
/* Drops it from the client files, unless the name has passed to another controller. */
MUST_USE bool known_controller_forget(struct arena *a, const struct known_controller *controller,
				      struct err *e);
