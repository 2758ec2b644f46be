/*
 * Removal commands. Each decides everything that goes, in its own transaction and from the target
 * state, and marks it dying; reconcilers only finish the job. Removing what was removed already
 * succeeds, so the answer is the same however far that has come.
 */
#pragma once

#include "base/clock.h"
#include "model/relation/relation.h"

#define FORCE_GRACE MINUTE

enum storage_fate {
	STORAGE_DETACHED, /* nothing was said */
	STORAGE_DESTROYED,
	STORAGE_RELEASED, /* to the cloud, where that is possible */
};

struct removal_request {
	bool force;
	int64_t grace; /* how long a forced removal waits at each step */
	bool keep_machine;
	bool keep_instance;
	enum storage_fate storage;
	json_t *spared; /* hosts that earlier names in the same command left standing, by name */
	json_t *plan;   /* filled in: {removes, keeps}, as docs/protocol.md describes */
};

/* For a removal that follows from something else: no force, and a plan that nobody reads. */
static inline struct removal_request plain_removal(struct arena *a)
{
	return (struct removal_request){ .plan = json_keep(a, json_object()) };
}

MUST_USE bool remove_unit(struct txn *tx, int64_t model_id, const char *name,
			  const struct removal_request *request, struct err *e);
MUST_USE bool remove_application(struct txn *tx, int64_t model_id, const char *name,
				 const struct removal_request *request, struct err *e);
MUST_USE bool remove_relation(struct txn *tx, int64_t model_id, const struct endpoint_name names[2],
			      const struct removal_request *request, struct err *e);
MUST_USE bool remove_relation_by_number(struct txn *tx, int64_t model_id, int64_t number,
					const struct removal_request *request, struct err *e);
MUST_USE bool remove_machine(struct txn *tx, int64_t model_id, const char *name,
			     const struct removal_request *request, struct err *e);
MUST_USE bool remove_model(struct txn *tx, const struct row *model,
			   const struct removal_request *request, struct err *e);
/* Without `with_models`, refused while a model holds anything. */
MUST_USE bool remove_controller(struct txn *tx, bool with_models,
				const struct removal_request *request, struct err *e);
