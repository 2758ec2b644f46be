/* Pushes: what an agent must be told so that it has its machine's wanted state. */
#pragma once

#include "api/presence.h"
#include "store/feed.h"

/* Marks the agents that the change may concern as stale. */
void push_note_change(struct txn *tx, struct presence *presence, const struct change *change);

/* The next frame for a stale agent, which is then counted as sent; NULL if nothing differs. */
json_t *push_take(struct txn *tx, struct presence *presence, struct agent_presence *agent);
