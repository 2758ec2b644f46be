#include "controller/reconcile/reconcilers.h"

#include "base/clock.h"
#include "controller/reconcile/discovery.h"

#define RETRY_AFTER_FAILURE (5 * SECOND)
/* A deadline that is a moment off stays so, and would be looked at without end. */
#define PAUSE_WHILE_UPTIME_STANDS (SECOND / 2)

static const struct reconciler *const reconcilers[] = {
	&unit_reconciler,       &relation_reconciler,       &application_reconciler,
	&machine_reconciler,    &cloud_resource_reconciler, &task_reconciler,
	&model_reconciler,      &secret_reconciler,         &storage_reconciler,
	&rollout_reconciler,    &upgrade_reconciler,        &charm_reconciler,
	&resource_reconciler,   &charm_profile_reconciler,  &member_reconciler,
	&capability_reconciler, &operation_reconciler,      &relation_address_reconciler,
	&discovery_reconciler,  &offer_reconciler,          &twin_reconciler,
	&saas_link_reconciler,  &relation_link_reconciler,  &farewell_reconciler,
};

#define RECONCILER_COUNT ((int64_t)COUNT_OF(reconcilers))

struct target {
	struct key_queue *queue;
	int64_t index;
};

static void add_key(void *context, int64_t id)
{
	const struct target *target = context;
	queue_add(target->queue, id * RECONCILER_COUNT + target->index);
}

void reconcilers_queue(struct key_queue *queue, const struct reconciler *reconciler, int64_t id)
{
	for (struct target target = { queue }; target.index < RECONCILER_COUNT; target.index++)
		if (reconcilers[target.index] == reconciler)
			add_key(&target, id);
}

void reconcilers_queue_all(struct key_queue *queue, struct txn *tx)
{
	for (struct target target = { queue }; target.index < RECONCILER_COUNT; target.index++)
		SQL_EACH (row, tx, reconcilers[target.index]->at_start)
			add_key(&target, row_id(row));
}

void reconcilers_note_date_jump(struct key_queue *queue, struct txn *tx)
{
	for (struct target target = { queue }; target.index < RECONCILER_COUNT; target.index++)
		if (reconcilers[target.index]->follows_date)
			SQL_EACH (row, tx, reconcilers[target.index]->at_start)
				add_key(&target, row_id(row));
}

void reconcilers_note_change(struct key_queue *queue, struct txn *tx, const struct change *change)
{
	for (struct target target = { queue }; target.index < RECONCILER_COUNT; target.index++)
		triggers_fire(tx, reconcilers[target.index]->triggers, change, add_key, &target);
}

void reconcilers_note_presence(struct key_queue *queue, struct txn *tx, enum presence_event event,
			       int64_t machine_id)
{
	for (struct target target = { queue }; target.index < RECONCILER_COUNT; target.index++) {
		const struct reconciler *reconciler = reconcilers[target.index];
		const char *query = event == AGENT_CAUGHT_UP ? reconciler->when_agent_catches_up
							     : reconciler->when_agent_comes_or_goes;

		if (query)
			SQL_EACH (row, tx, query, machine_id)
				add_key(&target, row_id(row));
	}
}

void reconcilers_run(struct key_queue *queue, struct pass *pass, int64_t key, int64_t steady)
{
	const struct reconciler *reconciler = reconcilers[key % RECONCILER_COUNT];
	struct savepoint savepoint = txn_savepoint(pass->tx);
	int64_t id = key / RECONCILER_COUNT;
	struct err e = { 0 };

	pass->key = key;
	reconciler->run(pass, id);
	if (!txn_keep(pass->tx, savepoint, &e)) {
		log_write(LOG_ERROR, "geas.reconcile", "cannot reconcile %s %lld: %s",
			  reconciler->kind, (long long)id, e.msg);
		pass->wake_at = pass->tx->uptime + RETRY_AFTER_FAILURE;
	}

	int64_t soonest = presence_awaits_agents(pass->presence) ? PAUSE_WHILE_UPTIME_STANDS : 1;
	if (pass->wake_at)
		queue_add_at(queue, key,
			     steady + max_i64(pass->wake_at - pass->tx->uptime, soonest));
}
