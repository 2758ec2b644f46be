/* What refers to a space, and so must follow when it is renamed or removed. */
#pragma once

#include "model/network/space.h"

struct space_users {
	struct strings bound, constrained, exposed; /* applications that are alive, by name */
	bool model_constrained;
	bool is_default; /* the model's default-space */
};

/* The names of the applications with an endpoint in the space, which may be alpha. */
struct strings space_applications(struct txn *tx, const struct row *space);
struct space_users space_users(struct txn *tx, const struct row *space);
bool space_users_any(struct space_users users);

/* Rewrites the constraints, exposure and setting that have its name. NULL takes it out of them. */
void space_users_rename(struct txn *tx, const struct row *space, const char *name);
