/*
 * A node, and our mark on it. The mark is written twice. Allocation sets the agent name, which MAAS
 * never shows and can only filter by. The owner data is written next, and can be read.
 */
#pragma once

#include "cloud/maas/client.h"
#include "cloud/provider.h"

enum node_status {
	NODE_READY = 4,
	NODE_DEPLOYED = 6,
	NODE_DEPLOYING = 9,
	NODE_ALLOCATED = 10,
	NODE_FAILED_DEPLOYMENT = 11,
	NODE_RELEASING = 12,
	NODE_DISK_ERASING = 14,
};

const char *node_id(const json_t *node);
const char *node_zone(const json_t *node);
bool node_is(const json_t *node, enum node_status status);

/* NULL, which every filter refuses, unless the mark is whole. */
const char *node_agent_name(struct arena *a, const struct mark *mark);

/* The mark is what the owner data claims. Another user's node has none, nor has a released one. */
struct instance node_describe(const struct maas *m, const json_t *node);

/* Sets *node to it as it is now, if it has this mark's agent name and our user; else to NULL. */
MUST_USE bool node_test_name(struct maas *m, const char *id, const struct mark *mark,
			     const json_t **node, struct err *e);

/* As provider_ops.inspect: it has a mark only if both of its forms agree. */
MUST_USE bool node_inspect(struct maas *m, const char *id, struct instance *seen, struct err *e);

/* Whether it has just been allocated, and has no owner data of ours yet. */
bool node_awaits_mark(const json_t *node);
/* These give the node as it is afterwards, or NULL. */
const json_t *node_write_mark(struct maas *m, const char *id, const struct mark *mark,
			      struct err *e);
const json_t *node_erase_mark(struct maas *m, const struct owned *proof, struct err *e);

/*
 * Takes a node, under the mark's agent name; or gives NULL. A repeat would take another. `asked` is
 * set just before the first request that could take one.
 */
const json_t *maas_allocate(struct maas *m, const struct instance_request *request, bool *asked,
			    struct err *e);
