/* What each of proto/capability.h is needed for. The controller never counts on one that is
 * missing. */
#pragma once

#include "model/core/entity.h"
#include "proto/capability.h"

struct capability {
	const char *name;
	const char *ability; /* follows "cannot" */
	/* Optional queries that give 1 if it is needed. Their argument is that entity's id. */
	const char *needed_by_task, *needed_by_machine;
};

/* Ends with a zero row. */
const struct capability *capabilities_known(void);

/* Gives whether it named them all. */
bool capabilities_record(struct txn *tx, const struct row *machine, struct strings named);

/* The model's agents are being sent a change that only those with the capability act on. */
void capability_note_missed(struct txn *tx, int64_t model_id, const char *name);

bool capability_is_missing(struct txn *tx, int64_t machine_id, const char *name);
/* These give the first that is needed and that the machine's agent lacks, or NULL. */
const struct capability *capability_missing_for_task(struct txn *tx, const struct row *task);
const struct capability *capability_missing_for_machine(struct txn *tx, int64_t machine_id);
