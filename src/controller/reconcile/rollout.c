/* Moves a rollout on when its batch is well, and undoes it when one is not. */

#include "model/rollout.h"

#include "controller/reconcile/reconciler.h"
#include "model/application.h"
#include "model/unit.h"

/* Why the unit is not yet well on its new revision, or NULL. */
static const char *unreadiness(const struct pass *pass, const struct row *unit)
{
	const struct row *status = status_get(pass->tx, row_id(unit), STATUS_OF_WORKLOAD);

	if (!agent_is_current(pass->presence, row_int(unit, "machine_id")))
		return "has not settled";
	if (row_is(status, "status", "active"))
		return NULL;
	return arena_printf(pass->tx->arena, "is %s (%s), not active", row_text(status, "status"),
			    str_or(row_text(status, "message"), "no message"));
}

/* Of any unit that has the new revision, in an earlier batch too. */
static const char *hook_failure(struct txn *tx, const struct row *rollout)
{
	const struct row *wait = sql_row(
		tx,
		"SELECT wait.name, reason, last_error FROM wait"
		" CROSS JOIN unit ON unit.id = entity_id"
		" WHERE wait.model_id = ? AND failed = 1 AND kind = ? AND revision_id = ?"
		" AND life = 'alive'",
		row_int(rollout, "model_id"), KIND_UNIT, row_int(rollout, "to_revision_id"));
	if (!wait)
		return NULL;

	const char *cause = str_last_line(str_or(row_text(wait, "last_error"), ""));
	return arena_printf(tx->arena, "unit %s %s%s%s", row_text(wait, "name"),
			    row_text(wait, "reason"), *cause ? ": " : "", cause);
}

static void await(struct pass *pass, const struct row *rollout, const struct row *unit,
		  const char *reason)
{
	struct wait wait = {
		.reason = reason,
		.blocker = { KIND_UNIT, row_id(unit) },
		.next_try = row_int(rollout, "deadline"),
	};

	pass->wake_at = wait.next_try;
	pass_record_wait(pass, KIND_ROLLOUT, rollout, &wait);
}

static void go_on(struct pass *pass, const struct row *rollout)
{
	struct txn *tx = pass->tx;

	ROWS_EACH (unit, rollout_units(tx, row_id(rollout))) {
		const char *problem = unreadiness(pass, unit);
		if (!problem)
			continue;

		const char *fact =
			arena_printf(tx->arena, "unit %s %s", row_text(unit, "name"), problem);
		if (tx->now < row_int(rollout, "deadline"))
			await(pass, rollout, unit, arena_printf(tx->arena, "is waiting: %s", fact));
		else
			rollout_undo(tx, rollout,
				     arena_printf(tx->arena, "%s after %s", fact,
						  duration_format(tx->arena,
								  row_int(rollout, "timeout"))));
		return;
	}
	rollout_advance(tx, rollout);
}

/* A hook that failed on the new revision gets one more try on the old. */
static void go_back(struct pass *pass, const struct row *rollout)
{
	struct txn *tx = pass->tx;
	const struct row *pending = NULL;

	ROWS_EACH (unit, rollout_units(tx, row_id(rollout))) {
		bool retry = !row_int(unit, "retried") && unit_in_error(tx, unit);

		if (retry)
			rollout_retry(tx, unit);
		if (retry || !agent_is_current(pass->presence, row_int(unit, "machine_id")))
			pending = unit;
	}
	if (pending && tx->now < row_int(rollout, "deadline"))
		await(pass, rollout, pending,
		      arena_printf(tx->arena, "is being undone, because %s",
				   row_text(rollout, "message")));
	else
		rollout_end_undoing(tx, rollout);
}

static void stay_paused(struct pass *pass, const struct row *rollout)
{
	struct wait wait = {
		.reason = "is paused",
		.remedy = arena_printf(pass->tx->arena, "geas rollout resume %s",
				       row_text(rollout, "name")),
		.failed = true,
	};

	pass_record_wait(pass, KIND_ROLLOUT, rollout, &wait);
}

static void run(struct pass *pass, int64_t id)
{
	struct txn *tx = pass->tx;
	const struct row *rollout = rollout_get(tx, id);

	if (!rollout_is_active(rollout)) {
		wait_clear(tx, (struct entity){ KIND_ROLLOUT, id });
		return;
	}

	const char *failure = hook_failure(tx, rollout);
	if (!is_alive(application_get(tx, row_int(rollout, "application_id"))))
		rollout_end_undoing(tx, rollout);
	else if (row_is(rollout, "state", "undoing"))
		go_back(pass, rollout);
	else if (failure)
		rollout_undo(tx, rollout, failure);
	else if (row_is(rollout, "state", "paused"))
		stay_paused(pass, rollout);
	else
		go_on(pass, rollout);
}

#define ROLLOUT_OF_UNIT \
	"SELECT rollout.id FROM unit JOIN rollout USING (application_id) WHERE unit.id = ? AND ended IS NULL"
#define ROLLOUTS_ON_MACHINE \
	"SELECT rollout_id AS id FROM unit JOIN rollout_unit ON unit_id = unit.id WHERE machine_id = ?"

static const struct trigger triggers[] = {
	{ "rollout", "id" },
	{ "rollout_unit", "rollout_id" },
	{ "application", "id", "life",
	  .fan_out = "SELECT id FROM rollout WHERE application_id = ?" },
	{ "status", "entity_id", "status", STATUS_OF_WORKLOAD, ROLLOUT_OF_UNIT },
	{ "wait", "entity_id", "failed", KIND_UNIT, ROLLOUT_OF_UNIT },
	{ 0 },
};

const struct reconciler rollout_reconciler = {
	.kind = KIND_ROLLOUT,
	.run = run,
	.at_start = "SELECT id FROM rollout WHERE ended IS NULL",
	.triggers = triggers,
	.when_agent_catches_up = ROLLOUTS_ON_MACHINE,
};
