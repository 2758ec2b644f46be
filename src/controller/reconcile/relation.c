/* Removes a dying relation, and lets a resumed one start afresh, once its last unit has left it. */

#include "model/relation/relation.h"

#include "controller/reconcile/reconciler.h"
#include "model/core/remedy.h"
#include "model/offer/dialling.h"
#include "model/offer/exchange.h"
#include "model/offer/remote_relation.h"
#include "model/relation/scope.h"
#include "model/secret/remote.h"

static void finish(struct pass *pass, const struct row *relation)
{
	if (scope_forget_some(pass->tx, row_id(relation))) {
		farewell_add(pass->tx, remote_relation_get(pass->tx, row_id(relation)));
		relation_delete(pass->tx, relation);
		return;
	}
	pass_go_on_soon(pass);
	pass_record_wait(pass, KIND_RELATION, relation, &(struct wait){ "is being deleted" });
}

static void follow_suspension(struct pass *pass, const struct row *half)
{
	struct wait wait = { 0 };
	int64_t unit_id = scope_first_unit(pass->tx, row_id(half));

	if (unit_id) {
		wait = (struct wait){ "was suspended, and waits for its units to leave it",
				      { KIND_UNIT, unit_id } };
	} else if (!row_int(half, "suspended") && !remote_relation_restart(pass->tx, half)) {
		wait.reason = "is being resumed";
		pass_go_on_soon(pass);
	}
	pass_record_wait(pass, KIND_RELATION, half, &wait);
}

/*
 * The other side's last hooks may still read secrets, whose grants go with the half. A consumer
 * with no units in it can hear of the end later.
 */
static struct wait wait_for_other_side(struct txn *tx, const struct row *half)
{
	if (!half || row_int(half, "force_at") || row_int(half, "released"))
		return (struct wait){ 0 };
	if (secrets_held_by_twin(tx, half))
		return (struct wait){
			"is dying, and waits for the other model's units, which may read its secrets"
		};
	if (!row_int(half, "external"))
		return (struct wait){ 0 };
	if (!row_int(half, "offered"))
		return (struct wait){
			"is dying, and waits for the other controller to hear of it",
			{ KIND_REMOTE_RELATION, row_id(half) },
		};
	if (exchange_count_remote_units(tx, half) == 0)
		return (struct wait){ 0 };
	return (struct wait){
		"is dying, and waits for the consuming controller to say that its units have left",
		.remedy = remedy_give_up_relation(tx->arena, half),
	};
}

static void run(struct pass *pass, int64_t id)
{
	struct txn *tx = pass->tx;
	const struct row *relation = relation_get(tx, id);
	if (!relation || (is_alive(relation) && !row_int(relation, "halted")))
		return;

	const struct row *half = remote_relation_get(tx, id);
	if (is_alive(relation)) {
		follow_suspension(pass, half);
		return;
	}

	int64_t unit_id = scope_first_unit(tx, id);
	struct wait wait = {
		.reason = "is dying, and waits for its units to leave it",
		.blocker = { KIND_UNIT, unit_id },
		.next_try = row_int(relation, "force_at"),
	};

	if (!unit_id)
		wait = wait_for_other_side(tx, half);
	if (!wait.reason || is_overdue(relation, tx->uptime)) {
		finish(pass, relation);
		return;
	}
	pass->wake_at = wait.next_try;
	pass_record_wait(pass, KIND_RELATION, relation, &wait);
}

static const struct trigger triggers[] = {
	{ "relation", "id", "life force_at halted" },
	{ "remote_relation", "id", "suspended released twin_id" },
	{ "relation_unit", "relation_id", "left_at" },
	{ "relation_unit", "relation_id", "left_at",
	  .fan_out = "SELECT twin_id AS id FROM remote_relation WHERE id = ? AND twin_id" },
	{ 0 },
};

const struct reconciler relation_reconciler = {
	.kind = KIND_RELATION,
	.run = run,
	.at_start = "SELECT id FROM relation WHERE life != 'alive' OR halted",
	.triggers = triggers,
};
