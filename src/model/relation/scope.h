/* Units in relations, and the relation data that they write there. */
#pragma once

#include "model/core/entity.h"

/* For each relation. The data of units that left before these is dropped. */
#define LEFT_UNITS_KEPT 256

/* Does nothing unless both are alive, and the unit belongs in the relation. */
void scope_enter(struct txn *tx, const struct row *unit, const struct row *relation);
void scope_leave(struct txn *tx, const struct row *unit, int64_t relation_id);
/* The same by its `unit_id`, which a remote unit has too. */
void scope_leave_id(struct txn *tx, int64_t unit_id, int64_t relation_id);
void scope_leave_all(struct txn *tx, const struct row *unit);
/* The id of one of the model's own units that has not left, or 0. */
int64_t scope_first_unit(struct txn *tx, int64_t relation_id);

/* These touch all their relation data, so they take a slice at a time, and give true once it is all
 * done. */

/* Others see a dying unit depart without waiting for its own hooks. */
bool scope_depart_some(struct txn *tx, const struct row *unit);
/* Drops the relation units that have left. */
bool scope_forget_some(struct txn *tx, int64_t relation_id);

/* Equal values change nothing. Data that the unit does not have is skipped. */
MUST_USE bool scope_write_unit(struct txn *tx, const struct row *unit, const struct row *relation,
			       const json_t *changes, struct err *e);
MUST_USE bool scope_write_application(struct txn *tx, const struct row *application,
				      const struct row *relation, const json_t *changes,
				      struct err *e);
