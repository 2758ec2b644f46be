/* What users do to spaces. A cloud that has spaces of its own refuses it all. */
#pragma once

#include "model/network/space_users.h"

#define SPACES_MAX 1000 /* in a model */
#define SPACE_NAME_MAX 255

/* With the subnets of those CIDRs, which some clouds make and the others must have. */
MUST_USE bool space_add(struct txn *tx, const struct row *model, const char *name,
			struct strings cidrs, struct err *e);
MUST_USE bool space_rename(struct txn *tx, const struct row *model, const char *from,
			   const char *to, struct err *e);

/* Gives the row of one that may be removed. */
const struct row *space_find_removable(struct txn *tx, const struct row *model, const char *name,
				       struct err *e);
/* Its subnets go to alpha, and the endpoints that were bound to it take their default. */
MUST_USE bool space_remove(struct txn *tx, const struct row *space, struct err *e);

/* Without `force`, it refuses to take a unit out of a space that the unit needs. */
MUST_USE bool space_take_subnets(struct txn *tx, const struct row *model, const char *name,
				 struct rows subnets, bool force, struct err *e);
