/* Where connections across a relation come from. A `half` is as remote_relation_get gives it. */
#pragma once

#include "store/sql.h"

/* Of the half's own units: --via, or the model's egress-subnets, or their addresses. Sorted. */
struct strings half_egress(struct txn *tx, const struct row *half);
/* Of the other half's, if they are the ones that connect. None while it is suspended. */
struct strings half_ingress(struct txn *tx, const struct row *half);
/* What another controller says of its units. An offering model holds it to saas-ingress-allow. */
MUST_USE bool half_set_ingress(struct txn *tx, const struct row *half, struct strings cidrs,
			       struct err *e);
MUST_USE bool ingress_check(struct txn *tx, int64_t model_id, struct strings cidrs, struct err *e);
