/*
 * All the advice that `why` and `wait` give. Each is the least destructive command that would end
 * a wait. tests/e2e/test_advice.py fails unless a test takes each from their output, and runs it.
 */
#pragma once

#include "model/core/entity.h"

enum remedy {
	REMEDY_SKIP_HUNG_HOOK,
	REMEDY_KILL_HOOK,
	REMEDY_SKIP_HOOK,
	REMEDY_RETRY_HOOK,
	REMEDY_CHANGE_CLOUD,
	REMEDY_TAKE_DEBUG_SESSION,
	REMEDY_CANCEL_TASK,
	REMEDY_START_LOCAL,
	REMEDY_START_MACHINE,
	REMEDY_RESTART_SANDBOX,
	REMEDY_RESTART_MEMBER,
	REMEDY_RESTART_SERVICE,
	REMEDY_RETRY_CLOUD,
	REMEDY_GIVE_UP_MACHINE,
	REMEDY_GIVE_UP_STORAGE,
	REMEDY_RESUME_ROLLOUT,
	REMEDY_UPGRADE_MODEL,
	REMEDY_UPGRADE_CONTROLLER,
	REMEDY_ADD_BINARY,
	REMEDY_CONSUME_AGAIN,
	REMEDY_GIVE_UP_RELATION,
};

/* `subject` names what the command acts on, if it needs that. */
const char *remedy_command(struct arena *a, enum remedy remedy, const char *subject);
/* What to know before running one of those commands, or NULL. */
const char *remedy_note(const char *command);

/* For a hook whose error shows that it needs what its cloud lacks. NULL for any other. */
const char *remedy_change_cloud(struct txn *tx, const struct row *unit, const char *error);

const char *remedy_give_up_relation(struct arena *a, const struct row *relation);

/* These choose by the machine's cloud. The first is for one that may be stopped. */
const char *remedy_start(struct txn *tx, const struct row *machine);
/* For one that runs, but whose agent does not answer. */
const char *remedy_restart_agent(struct txn *tx, const struct row *machine);
/* Likewise for the controller that it runs. */
const char *remedy_restart_member(struct txn *tx, const struct row *machine);
