/* An agent runs a task. This only stores what the task is waiting for. */

#include "model/task.h"

#include "controller/reconcile/reconciler.h"

static void run(struct pass *pass, int64_t id)
{
	struct txn *tx = pass->tx;
	const struct row *task = task_get(tx, id);
	if (!task || task_has_ended(task))
		return;

	struct wait wait = {
		.reason = arena_printf(tx->arena, "is %s on %s", row_text(task, "state"),
				       row_text(task, "receiver")),
		.blocker = { KIND_INSTANCE, row_int(task, "machine_id") },
	};
	wait_set(tx, row_int(task, "model_id"), (struct entity){ KIND_TASK, id },
		 arena_printf(tx->arena, "%lld", (long long)row_int(task, "number")), &wait);
}

static const struct trigger triggers[] = {
	{ "task", "id", "state" },
	{ 0 },
};

const struct reconciler task_reconciler = {
	.kind = KIND_TASK,
	.run = run,
	.at_start = "SELECT id FROM task WHERE completed IS NULL",
	.triggers = triggers,
};
