/* Models, and the controller that holds them. */
#pragma once

#include "cloud/type.h"
#include "model/core/entity.h"

#define CONTROLLER_MODEL "controller"

/* Its row, with the name of its `cloud`. */
const struct row *controller_get(struct txn *tx);
int64_t controller_model_id(struct txn *tx);

/* A model's row, with its `owner`, `cloud` and `cloud_type`; or NULL. */
const struct row *model_get(struct txn *tx, int64_t id);
/* ERR_MODEL_NOT_FOUND otherwise. */
const struct row *model_find(struct txn *tx, const char *uuid, struct err *e);
struct rows model_list(struct txn *tx);

/* The end of its UUID. In a name on a cloud, it keeps apart two controllers' namesakes. */
const char *model_short_id(const struct row *model);
/* What its cloud can do. Any row with a `cloud_type` will do. */
const struct cloud_type *model_cloud_type(const struct row *model);
/* Its machines are beside the controller, on the client's host. */
bool model_is_local(const struct row *model);
/* They also run the host's system, whatever base they are given. */
bool model_shares_host(const struct row *model);
/* That, or a model with one image that stands for every base. */
bool model_runs_any_base(struct txn *tx, const struct row *model);
MUST_USE bool model_check_alive(const struct row *model, struct err *e);

struct model_request {
	const char *name;
	const char *uuid; /* NULL: a new one */
	const struct row *owner;
	const char *cloud;      /* NULL: the controller's */
	const char *region;     /* NULL: the cloud's */
	const char *credential; /* the name of one of the owner's; NULL: the only one */
	json_t *config;         /* may be NULL */
	bool is_controller;
};

/* Waits for a dying namesake. `warnings` gets texts for the user. */
const struct row *model_add(struct txn *tx, const struct model_request *request, json_t *warnings,
			    struct err *e);
MUST_USE bool model_check_architecture(struct txn *tx, const struct row *model,
				       const json_t *constraints, struct err *e);
MUST_USE bool model_set_constraints(struct txn *tx, const struct row *model,
				    const json_t *constraints, struct err *e);
/* The base for a machine or a charm that names none. */
const char *model_default_base(struct txn *tx, const struct row *model);

/* The last step of a removal, once it has no application or machine. */
void model_delete(struct txn *tx, const struct row *model);
