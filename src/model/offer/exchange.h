/* What one half of a relation tells the other. A `half` is as remote_relation_get gives it. */
#pragma once

#include "store/sql.h"

/* For each relation. */
#define REMOTE_UNITS_MAX 100000

/* Copies to the half's twin whatever that has not seen. */
void exchange_with_twin(struct txn *tx, const struct row *half);
/* The other half's units all leave. */
void exchange_drop_remote_units(struct txn *tx, const struct row *half);
int64_t exchange_count_remote_units(struct txn *tx, const struct row *half);

/*
 * What the half has not yet told another controller, as the `application-settings`,
 * `changed-units`, `departed-units` and `unit-count` of Juju's relation change; or NULL. It belongs
 * to the arena. `told` is an object that the caller keeps between calls; with an empty one, all is
 * told. One change holds about SQL_SLICE_BYTES, so ask until there is none.
 */
json_t *exchange_describe(struct txn *tx, const struct row *half, json_t *told);
/* The same where there is no half to show: only departures. The application may be NULL. */
json_t *exchange_describe_none(struct txn *tx, const struct row *application, json_t *told);
/*
 * Takes those keys from another controller, and checks them. If the change is `whole`, the units
 * that it does not name have left. Each of Geas's names them all, even if it is only a slice.
 */
MUST_USE bool exchange_apply(struct txn *tx, const struct row *half, const json_t *change,
			     bool whole, struct err *e);
