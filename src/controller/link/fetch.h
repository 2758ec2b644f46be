/* Fetching a secret's content, through the link of a relation that may grant it. */
#pragma once

#include "controller/link/call.h"

/* Sends those that it can, and refuses those that have waited too long. Gives a delay, or 0. */
int64_t fetches_advance(struct link *link, struct txn *tx, const struct row *half);
/* For a link that is ending. */
void fetches_abandon(struct link *link);
