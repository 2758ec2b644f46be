/*
 * Learning a model's subnets from its cloud: once unasked, and again for each reload-spaces. A
 * command that names a space or a subnet waits for that, so that it cannot outrun it.
 */
#pragma once

#include "spec/network.h"
#include "store/sql.h"

#define KIND_SUBNETS "subnets"

/* Its row of subnet_discovery while a listing is owed, and otherwise NULL. */
const struct row *discovery_owed(struct txn *tx, const struct row *model);
/* ERR_WAIT while one is under way. If it failed, an earlier one will do. */
MUST_USE bool discovery_await(struct txn *tx, int64_t model_id, struct err *e);
/* The same, but no earlier one will do. */
MUST_USE bool discovery_await_latest(struct txn *tx, int64_t model_id, struct err *e);

/* Asks for another. A cloud that makes its subnets has none that the model lacks. */
MUST_USE bool discovery_request(struct txn *tx, const struct row *model, struct err *e);
/* Tries again now those that have failed on a cloud. */
void discoveries_retry(struct txn *tx, int64_t cloud_id);

/* `serial` is what was `wanted` when the cloud was asked. */
void discovery_record(struct txn *tx, const struct row *model, int64_t serial,
		      struct subnets listed);
void discovery_failed(struct txn *tx, const struct row *model, int64_t serial, const char *error);
