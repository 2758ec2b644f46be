/* How one type of local cloud runs its sandboxes. Their records, marks and locks are common. */
#pragma once

#include "base/clock.h"
#include "cloud/local/sandbox.h"
#include "cloud/type.h"

/* The functions may be NULL. */
struct sandbox_driver {
	/* Boots one, given the controller's directory and its ID, and ends. See sandbox_boot. */
	const char *role;
	int64_t grace; /* for a shutdown */

	/* Fills in the driver's part of a new record. It takes no lock, and may take long. */
	bool (*prepare)(struct arena *, const struct instance_request *, struct sandbox *,
			struct err *);
	/* If not, a repeated create starts afresh. */
	bool (*has_agent)(const struct sandbox *);
	/* A descriptor by which to signal the agent's supervisor, or -1. NULL: the first process.
	 */
	int (*find_supervisor)(int root);
	/* Removes what tree_remove could not, and whatever it has outside its directory. */
	bool (*erase)(const struct sandbox *, int lock, struct err *);
	/* False once an erase has begun. Then it is left for the controller to finish. */
	bool (*is_whole)(const struct sandbox *);
};

/* By its record. */
const struct sandbox_driver *sandbox_driver(const struct sandbox *s);

/* Does no I/O. It makes and lists that type's sandboxes, and with NULL lists all. */
struct provider *sandbox_provider(struct arena *a, const char *controller_dir,
				  const struct cloud_type *type);
