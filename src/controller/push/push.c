#include "controller/push/push.h"

#include "controller/push/relation_units.h"
#include "model/app/unit.h"
#include "model/machine/machine.h"

static const struct source *const sources[] = {
	&machine_source, &unit_source,    &relation_source,  &secret_source,
	&storage_source, &task_source,    &container_source, &unit_state_source,
	&upgrade_source, &restore_source, &network_source,
};

#define EVERY_SOURCE ((1U << COUNT_OF(sources)) - 1)
/* What one turn pushes, to all agents together. */
#define WINDOWS_PER_TURN 2

struct dirty_set {
	struct presence *presence;
	unsigned sources; /* a bit for each */

	/* For mark_item_dirty. */
	struct txn *tx;
	const struct change *change;
	size_t source;
	json_t *item;
};

static void mark_stale(void *context, int64_t machine_id)
{
	const struct dirty_set *set = context;
	struct agent_presence *agent = presence_mark_stale(set->presence, machine_id);

	if (agent)
		agent->dirty |= set->sources;
}

/* An agent that lacks a capability gets its whole state worked out again. */
void mark_item_dirty_on(struct dirty_set *set, int64_t machine_id, json_t *item)
{
	struct agent_presence *agent = presence_mark_stale(set->presence, machine_id);
	char id[INT_TEXT_SIZE];

	if (agent && agent->outdated)
		agent->dirty = EVERY_SOURCE;
	if (!agent || agent->dirty == EVERY_SOURCE)
		return;
	if (!agent->items)
		agent->items = json_array();
	while (json_array_size(agent->items) <= set->source)
		json_push(agent->items, json_null());
	if (json_is_null(json_array_get(agent->items, set->source)))
		json_array_set_new(agent->items, set->source, json_object());
	int_format(id, json_get_int(item, "id"));
	json_object_set(json_array_get(agent->items, set->source), id, item);
}

static void mark_item(void *context, int64_t machine_id)
{
	struct dirty_set *set = context;

	mark_item_dirty_on(set, machine_id, set->item);
}

void mark_item_dirty(struct dirty_set *set, const struct trigger *triggers, int64_t id)
{
	SCOPED(json_release) json_t *item = set->item = json_object();

	json_put_int(item, "id", id);
	triggers_fire(set->tx, triggers, set->change, mark_item, set);
}

void push_note_change(struct txn *tx, struct presence *presence, const struct change *change)
{
	if (str_eq(change->table, "relation_unit"))
		relation_units_note_change(tx, presence, change);
	for (size_t i = 0; i < COUNT_OF(sources); i++) {
		if (sources[i]->triggers)
			triggers_fire(tx, sources[i]->triggers, change, mark_stale,
				      &(struct dirty_set){ presence, EVERY_SOURCE });
		if (sources[i]->edits)
			triggers_fire(tx, sources[i]->edits, change, mark_stale,
				      &(struct dirty_set){ presence, 1U << i });
		if (sources[i]->note_change)
			sources[i]->note_change(tx, change,
						&(struct dirty_set){ presence, 0, tx, change, i });
	}
}

static struct draft make_draft(struct txn *tx, const struct agent_presence *agent,
			       const json_t *known, unsigned dirty, size_t room)
{
	struct draft draft = {
		.tx = tx,
		.known = known,
		.stamps = json_keep(tx->arena, json_object()),
		.set = json_keep(tx->arena, json_object()),
		.withdrawn = json_keep(tx->arena, json_object()),
		.itemised = !agent->outdated,
		.room = room,
	};

	const json_t *items = dirty == EVERY_SOURCE ? NULL : agent->items;

	if (dirty || items) {
		draft.machine = machine_get(tx, agent->machine_id);
		draft.units = units_on_machine(tx, agent->machine_id);
	}
	JSON_EACH (of_source, items)
		JSON_EACH_KEY (id, item, of_source)
			sources[of_source_index]->describe_item(&draft, item);
	for (size_t i = 0; i < COUNT_OF(sources); i++)
		if (dirty & (1U << i))
			sources[i]->describe(&draft);
	return draft;
}

/* False if a view has closed: we do not remember which relation units it showed. */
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

/* The agent forgets a relation's relation units with the relation, so its views need no word. */
static void list_withdrawn(const struct draft *draft, json_t *removed)
{
	JSON_EACH_KEY (key, unused, draft->withdrawn) {
		json_object_del(draft->stamps, key);
		if (!str_after(key, VIEW_PREFIX))
			json_push(removed, json_string(key));
	}
}

static json_t *make_frame(struct txn *tx, const struct agent_presence *agent, struct push push)
{
	push.seq = agent->sent;
	push.more = agent->flow.unfinished;
	return json_keep(tx->arena, json_pack("{s:o}", PUSH_KEY, ENCODE_STRUCT(push, &push)));
}

/* An agent that takes no parts must have everything at once. */
static size_t room_of(const struct agent_presence *agent, const struct push_budget *budget)
{
	if (!agent->flow.takes_parts)
		return SIZE_MAX;
	return agent->flow.unconfirmed < budget->window ? budget->window - agent->flow.unconfirmed
							: 0;
}

static json_t *take_part(struct txn *tx, struct presence *presence, struct agent_presence *agent,
			 struct push_budget *budget)
{
	json_t *removed = json_keep(tx->arena, json_array());
	unsigned dirty = agent->known ? agent->dirty : EVERY_SOURCE;
	size_t room = room_of(agent, budget);
	struct draft draft = make_draft(tx, agent, agent->known, dirty, room);

	if (dirty != EVERY_SOURCE) {
		json_object_update(agent->known, draft.stamps);
		draft.stamps = json_keep(tx->arena, json_incref(agent->known));
		list_withdrawn(&draft, removed);
	} else if (!list_removed(&draft, removed)) {
		json_array_clear(removed);
		draft = make_draft(tx, agent, NULL, dirty, room);
	}

	bool full = !draft.known;
	agent->dirty = draft.unfinished ? dirty : 0;
	if (!draft.unfinished) {
		json_decref(agent->items);
		agent->items = NULL;
	}

	json_t *rest =
		full ? NULL : relation_units_add_queued(&draft, agent->relation_units, removed);
	json_decref(agent->relation_units);
	json_decref(agent->known);
	agent->relation_units = rest;
	agent->known = json_incref(draft.stamps);

	bool differs = json_object_size(draft.set) || json_array_size(removed) ||
		       draft.unfinished || agent->flow.unfinished;
	budget->spent += draft.size;
	agent->flow.unconfirmed += draft.size;
	agent->flow.unfinished = agent->flow.paused = draft.unfinished;
	presence_refreshed(presence, agent, differs);
	if (!differs)
		return NULL;
	return make_frame(tx, agent,
			  (struct push){ .full = full, .set = draft.set, .remove = { removed } });
}

static bool is_spent(const struct agent_presence *agent, const struct push_budget *budget)
{
	return agent->flow.takes_parts && budget->spent >= WINDOWS_PER_TURN * budget->window;
}

bool push_must_wait(const struct agent_presence *agent, const struct push_budget *budget)
{
	return agent->flow.unfinished && !agent->flow.paused && is_spent(agent, budget);
}

json_t *push_take(struct txn *tx, struct presence *presence, struct agent_presence *agent,
		  struct push_budget *budget)
{
	if (agent->flow.paused) {
		presence_refreshed(presence, agent, false);
		return NULL;
	}
	if (!is_spent(agent, budget))
		return take_part(tx, presence, agent, budget);

	/* An empty first part, so that the agent holds this turn's replies for the rest. */
	agent->flow.unfinished = agent->flow.paused = true;
	presence_refreshed(presence, agent, true);
	return make_frame(tx, agent, (struct push){ 0 });
}
