/* A cloud's volumes. They are found, destroyed and disowned as instances are, under the same proof.
 */
#pragma once

#include "cloud/provider.h"

/* Putting a volume on an instance, or taking it off. */
struct volume_move {
	const char *id;
	struct mark mark;
	const json_t *attributes; /* of its pool */
	int64_t size;             /* MiB */
	bool made;                /* it has held data, so a missing one is not made afresh */

	const char *instance_id;
	struct mark instance_mark;
	const char *location; /* NULL takes it off */
	bool read_only;
};

struct volume_ops {
	/* Makes it with its mark. */
	bool (*create)(struct provider *volumes, const struct volume_move *, struct err *);
	/* Both are safe to repeat. */
	bool (*attach)(struct provider *volumes, const struct owned *volume,
		       const struct owned *instance, const struct volume_move *, struct err *)
		__attribute__((nonnull));
	bool (*detach)(struct provider *volumes, const char *id, const struct owned *instance,
		       struct err *) __attribute__((nonnull));
};

/* Every volume in sight, whatever its mark. `provider` is that of the instances. */
MUST_USE bool volumes_list(struct provider *provider, struct arena *a, struct instances *found,
			   struct err *e);

/* Blocks. `provider` is that of the instances. */
MUST_USE bool volume_move_run(struct provider *provider, const struct volume_move *move,
			      struct err *e);
