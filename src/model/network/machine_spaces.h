/* The spaces that a machine needs: those of its constraints, and of its units' bindings. */
#pragma once

#include "model/network/space.h"

/* By name, and never alpha. They belong to `a`. */
struct spaces machine_spaces_needed(struct txn *tx, struct arena *a, const struct row *machine);
/* Those that its constraints name with a ^. */
struct spaces machine_spaces_excluded(struct txn *tx, struct arena *a, const struct row *machine);
