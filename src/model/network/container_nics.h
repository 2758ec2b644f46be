/* A container's NICs: one in each space that it needs, on its host's device in that space. */
#pragma once

#include "cloud/nic.h"
#include "store/sql.h"

/*
 * Chooses and stores them, once the host's agent has called in, and until a cloud or that agent is
 * asked for them. Where there can be no choice, the container fails with the reason, until there
 * is.
 */
void container_settle_nics(struct txn *tx, const struct row *container);

/* Those that are stored. They belong to `a`. */
struct nics container_nics(struct arena *a, const struct row *container);
void container_put_nics(struct txn *tx, int64_t id, struct nics nics);
