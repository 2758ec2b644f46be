/* A bundle while it is being applied: what apply.c and application.c share. */
#pragma once

#include "model/bundle/apply.h"
#include "model/bundle/match.h"
#include "spec/names.h"

struct applier {
	struct txn *tx;
	const struct row *model;
	const struct bundle_request *request;
	struct bundle_match match;
	struct rows spare_units;
	bool follows_removals;
};

const json_t *applier_section(const struct applier *x, const char *name);
/* The base that a machine would really run, with a warning if that is another. NULL for NULL. */
const char *applier_real_base(const struct applier *x, const char *base);
MUST_USE bool applier_annotate(struct applier *x, enum tag_kind kind, const char *name,
			       const json_t *wanted, struct err *e);

/* application.c. It adds no units. */
MUST_USE bool applier_put_application(struct applier *x, const char *name, struct err *e);
