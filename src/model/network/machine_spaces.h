/*
 * The spaces that a machine needs: those of its constraints, and of its units' bindings.
 *
 * Only the command that adds a machine can ask its cloud for spaces, since a later one might or
 * might not come before the instance is made. For later commands, the machine is in the spaces that
 * were asked for, and in those that it has an address in. They wait until its agent has said which.
 */
#pragma once

#include "model/network/space.h"

/* By name, and never alpha. They belong to `a`. */
struct spaces machine_spaces_needed(struct txn *tx, struct arena *a, const struct row *machine);
/* Those that its constraints name with a ^. */
struct spaces machine_spaces_excluded(struct txn *tx, struct arena *a, const struct row *machine);

/* ERR_WAIT until it has reported them, unless it never will. */
MUST_USE bool machine_await_addresses(struct txn *tx, const struct row *machine, struct err *e);
/* Asks for the space if it still can. Otherwise the machine must be in it. */
MUST_USE bool machine_require_space(struct txn *tx, const struct row *machine, const char *name,
				    struct err *e);
/* The same for each space of a new machine's constraints. */
MUST_USE bool machine_require_constraints(struct txn *tx, const struct row *machine, struct err *e);
/* The same for each space that an application is bound to. */
MUST_USE bool machine_require_bindings(struct txn *tx, const struct row *machine,
				       const struct row *application, struct err *e);

/*
 * For the choice of a clean machine: whether it has these spaces, and lacks those with a ^. One
 * that a cloud makes is judged by what was asked for, and an existing host by its addresses.
 */
MUST_USE bool machine_suits_spaces(struct txn *tx, const struct row *machine, struct strings spaces,
				   bool *suits, struct err *e);
/* After those subnets have moved, what was asked for no longer says where their machines are. */
void machine_spaces_forget_lost(struct txn *tx, const json_t *subnet_ids);
