/*
 * The user IDs of images and of their machines. For root they are the host's own. For an ordinary
 * user, a user namespace maps 0 to the user, and 1 onwards to the user's ranges in /etc/subuid and
 * /etc/subgid.
 */
#pragma once

#include "base/err.h"

#define ROLE_ID_RANGE "internal-id-range"

/* ERR_NOT_SUPPORTED: a line for what is missing, then a line for the remedy. Safe in any thread. */
MUST_USE bool id_range_check(struct err *e);
/*
 * For a process without threads. Does nothing for root. Any other user becomes root of a new user
 * namespace, and enters no other kind.
 */
MUST_USE bool id_range_enter(struct err *e);
/* As tree_remove, for a tree whose files belong to those IDs. Safe in any thread. */
MUST_USE bool id_range_remove_tree(const char *path, struct err *e);

int id_range_main(int argc, char **argv);
