/* A machine's instance: a cloud resource, with what only instances have. */
#pragma once

#include "model/cloud/cloud_resource.h"

/* How long an agent may be away before its cloud is first asked about it. */
#define INSTANCE_FIRST_INSPECTION (15 * SECOND)

/* What its cloud last said, unless that was that it runs. */
/* clang-format off */
#define CONDITION_VALUES(X)               \
	X(CONDITION_STARTING, "starting") \
	X(CONDITION_FAILED, "failed")     \
	X(CONDITION_STOPPED, "stopped")   \
	X(CONDITION_MISSING, "missing")
/* clang-format on */
ENUM_WITH_TEXTS(condition, CONDITION_NONE, CONDITION_VALUES);
ENUM_COLUMN(condition, "condition");

/* Its row of cloud_resource, with the columns of `instance` and its `cloud_type`; or NULL. */
const struct row *instance_get(struct txn *tx, int64_t machine_id);
void instance_add(struct txn *tx, const struct row *model, const struct row *machine,
		  const char *agent_password);

struct instance_details {
	const char *id, *hostname, *address, *hardware;
	const char *image_base; /* may be NULL */
};

void instance_created(struct txn *tx, const struct row *instance, struct instance_details details);
/* Its create will take long, for the reason in `message`. */
void instance_awaits_image(struct txn *tx, const struct row *instance, const char *message);
/* The script that prepares it is in that step, has given up, or with two NULLs is between steps. */
void instance_note_setup(struct txn *tx, const struct row *machine, const char *step,
			 const char *error);
/* A create or a destroy failed. It is tried again later, unless that cannot help. */
void instance_failed(struct txn *tx, const struct row *instance, const char *error, bool hopeless);
/* Its agent is away, and the cloud was asked. `message` may be NULL. */
void instance_inspected(struct txn *tx, const struct row *instance, enum condition condition,
			const char *message);
/* Some clouds give the address only after the instance is made. */
void instance_learn_address(struct txn *tx, int64_t machine_id, const char *address);
/* Its agent has connected, which is the best evidence. */
void instance_seen_running(struct txn *tx, int64_t machine_id);
/* A view of the host, with no init. */
bool instance_is_sandbox(struct txn *tx, int64_t machine_id);
/* Whether a cloud, or a container's host, could switch it on. */
bool instance_can_start(struct txn *tx, int64_t machine_id);
MUST_USE bool instance_request_start(struct txn *tx, const struct row *machine, struct err *e);
/* `error` is NULL if it is on. */
void instance_start_answered(struct txn *tx, const struct row *instance, const char *error);
/* Tries a failed create again now. */
MUST_USE bool instance_retry(struct txn *tx, const struct row *machine, struct err *e);

/* From now on it should be destroyed. */
void instance_unwant(struct txn *tx, const struct row *instance);
/* It was seen gone. */
void instance_delete(struct txn *tx, const struct row *instance);
/* The user keeps it: from now on it should lose its mark, and never be destroyed. */
void instance_disown(struct txn *tx, const struct row *instance);

/* What its charms ask of LXD, and what the cloud has applied. */
void instance_want_profile(struct txn *tx, const struct row *instance, const json_t *profile);
void instance_has_profile(struct txn *tx, int64_t machine_id, const json_t *profile);
bool instance_awaits_profile(const struct row *instance);
