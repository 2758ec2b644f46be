/* Removes a dying model once it is empty. */

#include "model/model.h"

#include "controller/reconcile/reconciler.h"

static void run(struct pass *pass, int64_t id)
{
	struct txn *tx = pass->tx;
	const struct row *model = model_get(tx, id);
	if (!model || is_alive(model))
		return;

	const struct row *first =
		sql_row(tx,
			"SELECT ?2 AS kind, id FROM application WHERE model_id = ?1"
			" UNION ALL SELECT ?3, id FROM machine WHERE model_id = ?1",
			id, KIND_APPLICATION, KIND_MACHINE);
	if (!first) {
		model_delete(tx, model);
		return;
	}

	struct wait wait = { "is being destroyed", { row_text(first, "kind"), row_id(first) } };
	wait_set(tx, id, (struct entity){ KIND_MODEL, id }, row_text(model, "name"), &wait);
}

static const struct trigger triggers[] = {
	{ "model", "id", "life" },
	{ "application", "model_id", "life" },
	{ "machine", "model_id", "life" },
	{ 0 },
};

const struct reconciler model_reconciler = {
	.kind = KIND_MODEL,
	.run = run,
	.at_start = "SELECT id FROM model WHERE life != 'alive'",
	.triggers = triggers,
};
