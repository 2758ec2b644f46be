#include "controller/push/push.h"

#include "controller/push/members.h"
#include "model/machine.h"
#include "model/unit.h"

static const struct source *const sources[] = {
	&machine_source, &unit_source,      &relation_source,   &secret_source,  &storage_source,
	&task_source,    &container_source, &unit_state_source, &upgrade_source,
};

#define EVERY_SOURCE ((1U << COUNT_OF(sources)) - 1)

struct doubt {
	struct presence *presence;
	unsigned sources; /* a bit for each */
};

static void mark_stale(void *context, int64_t machine_id)
{
	const struct doubt *doubt = context;
	struct agent_presence *agent = presence_mark_stale(doubt->presence, machine_id);

	if (agent)
		agent->doubted |= doubt->sources;
}

void push_note_change(struct txn *tx, struct presence *presence, const struct change *change)
{
	if (str_eq(change->table, "member"))
		members_note_change(tx, presence, change);
	for (size_t i = 0; i < COUNT_OF(sources); i++) {
		triggers_fire(tx, sources[i]->triggers, change, mark_stale,
			      &(struct doubt){ presence, EVERY_SOURCE });
		if (sources[i]->edits)
			triggers_fire(tx, sources[i]->edits, change, mark_stale,
				      &(struct doubt){ presence, 1U << i });
	}
}

static struct draft make_draft(struct txn *tx, int64_t machine_id, const json_t *known,
			       unsigned doubted)
{
	struct draft draft = {
		.tx = tx,
		.known = known,
		.stamps = json_keep(tx->arena, json_object()),
		.set = json_keep(tx->arena, json_object()),
	};

	if (doubted) {
		draft.machine = machine_get(tx, machine_id);
		draft.units = units_on_machine(tx, machine_id);
	}
	for (size_t i = 0; i < COUNT_OF(sources); i++)
		if (doubted & (1U << i))
			sources[i]->describe(&draft);
	return draft;
}

/* False if a view has closed: we do not remember which members it showed. */
static bool list_removed(const struct draft *draft, json_t *removed)
{
	JSON_EACH_KEY (key, stamp, draft->known) {
		if (json_object_get(draft->stamps, key))
			continue;
		if (str_after(key, VIEW_PREFIX))
			return false;
		json_push(removed, json_string(key));
	}
	return true;
}

json_t *push_take(struct txn *tx, struct presence *presence, struct agent_presence *agent)
{
	json_t *removed = json_keep(tx->arena, json_array());
	unsigned doubted = agent->known ? agent->doubted : EVERY_SOURCE;
	struct draft draft = make_draft(tx, agent->machine_id, agent->known, doubted);

	if (doubted != EVERY_SOURCE) {
		json_object_update(agent->known, draft.stamps);
		draft.stamps = json_keep(tx->arena, json_incref(agent->known));
	} else if (!list_removed(&draft, removed)) {
		json_array_clear(removed);
		draft = make_draft(tx, agent->machine_id, NULL, EVERY_SOURCE);
	}

	bool full = !draft.known;
	if (!full)
		members_add_queued(&draft, agent->members, removed);
	json_decref(agent->members);
	json_decref(agent->known);
	agent->members = NULL;
	agent->doubted = 0;
	agent->known = json_incref(draft.stamps);

	bool differs = json_object_size(draft.set) || json_array_size(removed);
	presence_refreshed(presence, agent, differs);
	if (!differs)
		return NULL;
	return json_keep(tx->arena, json_pack("{s:{s:I, s:b, s:O, s:O}}", "push", "seq",
					      (json_int_t)agent->sent, "full", full, "set",
					      draft.set, "remove", removed));
}
