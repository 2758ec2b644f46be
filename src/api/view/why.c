#include "api/view/why.h"

#include "api/agent/counterparts.h"
#include "base/clock.h"
#include "model/access/user.h"
#include "model/app/rollout.h"
#include "model/app/unit.h"
#include "model/controller/cluster.h"
#include "model/controller/upgrade.h"
#include "model/core/model.h"
#include "model/core/remedy.h"
#include "model/core/uptime.h"
#include "model/core/wait.h"
#include "model/machine/capability.h"
#include "model/machine/container.h"
#include "model/machine/machine.h"
#include "model/relation/relation.h"
#include "proto/messages.h"

#define CHAIN_LENGTH_MAX 16

struct explainer {
	struct txn *tx;
	const struct presence *presence;
	json_t *chains;
	json_t *explained; /* a set of "kind id" */
};

struct link {
	json_t *json; /* NULL if the entity waits for nothing */
	struct entity next;
};

static void put_time(struct arena *a, json_t *link, const char *key, int64_t time)
{
	if (time)
		json_put_text(link, key, time_format(a, time));
}

static void put_remedy(json_t *link, const char *command)
{
	json_put_nonempty(link, "remedy", command);
	json_put_nonempty(link, "remedy-note", remedy_note(command));
}

static json_t *new_link(struct explainer *x, const char *kind, const char *name, const char *reason,
			int64_t since)
{
	json_t *link = json_keep(x->tx->arena, json_object());

	json_put_text(link, "kind", kind);
	json_put_text(link, "name", name);
	json_put_text(link, "reason", reason);
	put_time(x->tx->arena, link, "since", since);
	return link;
}

/* With no attempt to repeat, the time is when the wait runs out. An instance's is a check-up. */
static bool ends_at_next_try(const struct row *wait)
{
	return !row_int(wait, "attempts") && !row_text(wait, "last_error") &&
	       !row_is(wait, "kind", KIND_INSTANCE);
}

static struct link stored_link(struct explainer *x, struct entity entity)
{
	const struct row *wait = wait_get(x->tx, entity);
	if (!wait)
		return (struct link){ 0 };

	/* Users know these by their machine. */
	bool of_machine = str_eq(entity.kind, KIND_INSTANCE) || str_eq(entity.kind, KIND_UPGRADE);
	const char *kind = of_machine ? KIND_MACHINE : entity.kind;
	json_t *json = new_link(x, kind, row_text(wait, "name"), row_text(wait, "reason"),
				row_int(wait, "since"));
	json_put_nonempty(json, "last-error", row_text(wait, "last_error"));
	if (row_int(wait, "attempts"))
		json_put_int(json, "attempts", row_int(wait, "attempts"));
	put_time(x->tx->arena, json, "next-try", uptime_date(x->tx, row_int(wait, "next_try")));
	if (ends_at_next_try(wait))
		put_time(x->tx->arena, json, "deadline",
			 uptime_date(x->tx, row_int(wait, "next_try")));
	put_remedy(json, row_text(wait, "remedy"));
	return (struct link){ json,
			      { row_text(wait, "blocker_kind"), row_int(wait, "blocker_id") } };
}

static bool is_away(const struct explainer *x, const struct row *machine)
{
	return machine && machine_has_agent(machine) &&
	       !agent_is_connected(x->presence, row_id(machine));
}

/* What its agent says that it is doing, or NULL. */
static const char *activity(struct arena *a, const struct row *status)
{
	const char *waiting_for = json_get_text(row_json(a, status, "data"), "waiting-for");

	if (waiting_for)
		return waiting_for;
	return status_word_of(status) == STATUS_EXECUTING ? row_text(status, "message") : NULL;
}

/* Only a person can tell a hung hook from a slow one, so any that runs gets this. */
static const char *remedy_for_hook(struct txn *tx, const struct row *unit, const struct row *status)
{
	int64_t machine_id = row_int(unit, "machine_id");
	const char *error = json_get_text(row_json(tx->arena, status, "data"), "last-error");

	if (capability_is_missing(tx, machine_id, CAPABILITY_KILL_HOOK))
		return remedy_restart_agent(tx, machine_get(tx, machine_id));
	return remedy_command(tx->arena,
			      str_eq(error, HOOK_KILLED) ? REMEDY_SKIP_HUNG_HOOK : REMEDY_KILL_HOOK,
			      row_text(unit, "name"));
}

/* The advice that a unit's status calls for, in place of any that is stored. May be NULL. */
static const char *remedy_for_status(struct txn *tx, const struct row *unit,
				     const struct row *status, const char *doing)
{
	if (!status || row_text(unit, "resolved"))
		return NULL;
	if (doing && str_ends_with(doing, HOOK_HELD))
		return remedy_command(tx->arena, REMEDY_TAKE_DEBUG_SESSION, row_text(unit, "name"));
	if (doing && unit_runs_hook(tx, unit))
		return remedy_for_hook(tx, unit, status);
	if (status_word_of(status) != STATUS_ERROR || !is_alive(unit))
		return NULL;
	/* It names a model that does not exist, which a stored one soon might. */
	return remedy_change_cloud(
		tx, unit, json_get_text(row_json(tx->arena, status, "data"), "last-error"));
}

static struct link unit_link(struct explainer *x, struct entity entity)
{
	struct arena *a = x->tx->arena;
	const struct row *unit = unit_get(x->tx, entity.id);
	const struct row *status = status_get(x->tx, entity.id, STATUS_OF_UNIT_AGENT);
	struct entity agent = { KIND_INSTANCE, row_int(unit, "machine_id") };
	struct link link = stored_link(x, entity);
	const char *name = row_text(unit, "name");

	if (link.next.kind || !unit)
		return link;
	/* Each retry changes the stored reason, but the failure is the same. */
	if (status && json_get_int(link.json, "attempts"))
		put_time(a, link.json, "since",
			 json_get_int(row_json(a, status, "data"), "failing-since"));
	if (is_away(x, machine_get(x->tx, agent.id))) {
		if (!link.json)
			link.json =
				new_link(x, KIND_UNIT, name, "is waiting for its machine's agent",
					 agent_left_at(x->presence, agent.id));
		return (struct link){ link.json, agent };
	}

	const char *doing = agent_is_current(x->presence, agent.id) ? NULL : activity(a, status);
	if (doing && link.json)
		json_put(link.json, "reason",
			 json_sprintf("%s (%s)", json_get_text(link.json, "reason"), doing));
	else if (doing)
		link.json = new_link(x, KIND_UNIT, name, arena_printf(a, "is busy (%s)", doing),
				     row_int(status, "since"));
	if (link.json)
		put_remedy(link.json, remedy_for_status(x->tx, unit, status, doing));
	return link;
}

/* The instance stands for the machine as a place where an agent should be running. */
static struct link instance_link(struct explainer *x, struct entity entity)
{
	const struct row *machine = machine_get(x->tx, entity.id);
	struct link link = stored_link(x, entity);

	if (link.json || !is_away(x, machine))
		return link;

	const char *name = row_text(machine, "name");
	link.json = new_link(x, KIND_MACHINE, name, "has an agent that is not connected",
			     agent_left_at(x->presence, entity.id));

	/* The cloud has not been asked yet. Starting what runs does no harm. */
	int64_t host_id = row_int(container_get(x->tx, entity.id), "host_id");
	if (is_away(x, machine_get(x->tx, host_id)))
		link.next = (struct entity){ KIND_INSTANCE, host_id };
	else
		put_remedy(link.json, remedy_start(x->tx, machine));
	return link;
}

static struct link link_of(struct explainer *x, struct entity entity)
{
	if (str_eq(entity.kind, KIND_UNIT))
		return unit_link(x, entity);
	if (str_eq(entity.kind, KIND_INSTANCE))
		return instance_link(x, entity);
	return stored_link(x, entity);
}

static bool mark_explained(struct explainer *x, struct entity entity)
{
	const char *key = arena_printf(x->tx->arena, "%s %lld", entity.kind, (long long)entity.id);
	bool fresh = !json_object_get(x->explained, key);

	json_put_bool(x->explained, key, true);
	return fresh;
}

/* `context`, which may be NULL, is the link that this entity's chain hangs from. */
static bool explain(struct explainer *x, json_t *context, struct entity entity)
{
	if (json_array_size(x->chains) >= WHY_CHAINS_MAX)
		return false;

	struct link link = link_of(x, entity);
	if (!link.json || !mark_explained(x, entity))
		return link.json != NULL;

	json_t *chain = json_push(x->chains, json_array());
	if (context)
		json_array_append(chain, context);
	while (link.json && json_array_size(chain) < CHAIN_LENGTH_MAX) {
		json_array_append(chain, link.json);
		if (!link.next.kind)
			break;
		mark_explained(x, link.next);
		link = link_of(x, link.next);
	}
	return true;
}

/* An agent that is behind, when none of its units says why. */
static void explain_lag(struct explainer *x, const struct row *machine)
{
	int64_t id = row_id(machine);

	if (!agent_is_connected(x->presence, id) || agent_is_current(x->presence, id) ||
	    json_array_size(x->chains) >= WHY_CHAINS_MAX)
		return;
	ROWS_EACH (unit, units_on_machine(x->tx, id))
		if (link_of(x, (struct entity){ KIND_UNIT, row_id(unit) }).json)
			return;
	if (mark_explained(x, (struct entity){ "agent", id }))
		json_array_append(json_push(x->chains, json_array()),
				  new_link(x, KIND_MACHINE, row_text(machine, "name"),
					   "has an agent that is still acting on the last change",
					   x->tx->now));
}

static void explain_unit(struct explainer *x, json_t *context, const struct row *unit)
{
	const struct row *machine = machine_get(x->tx, row_int(unit, "machine_id"));

	if (!explain(x, context, (struct entity){ KIND_UNIT, row_id(unit) }))
		explain_lag(x, machine);
	/* A dying machine waits for the unit, and not the unit for it. */
	if (is_alive(machine))
		explain(x, NULL, (struct entity){ KIND_MACHINE, row_id(machine) });
	explain(x, NULL, (struct entity){ KIND_UPGRADE, row_int(unit, "machine_id") });
}

static void explain_application(struct explainer *x, int64_t id)
{
	struct entity entity = { KIND_APPLICATION, id };
	json_t *context = stored_link(x, entity).json;

	explain(x, NULL, entity);
	explain(x, context, (struct entity){ KIND_ROLLOUT, row_id(rollout_of(x->tx, id)) });
	ROWS_EACH (unit, units_of_application(x->tx, id))
		explain_unit(x, context, unit);
	ROWS_EACH (relation, relations_of(x->tx, id))
		explain(x, context, (struct entity){ KIND_RELATION, row_id(relation) });
}

static void explain_one_machine(struct explainer *x, const struct row *machine)
{
	explain(x, NULL, (struct entity){ KIND_MACHINE, row_id(machine) });
	explain(x, NULL, (struct entity){ KIND_MEMBER, row_id(machine) });
	explain(x, NULL, (struct entity){ KIND_UPGRADE, row_id(machine) });
	ROWS_EACH (unit, units_on_machine(x->tx, row_id(machine)))
		explain(x, NULL, (struct entity){ KIND_UNIT, row_id(unit) });
	explain(x, NULL, (struct entity){ KIND_INSTANCE, row_id(machine) });
	explain_lag(x, machine);
}

/* From the top down, so that each chain starts at what the user asked for. */
static void explain_model(struct explainer *x, int64_t id)
{
	explain(x, NULL, (struct entity){ KIND_MODEL, id });
	SQL_EACH (application, x->tx,
		  "SELECT entity_id FROM wait WHERE model_id = ? AND kind = ? ORDER BY entity_id",
		  id, KIND_APPLICATION)
		explain_application(x, row_int(application, "entity_id"));
	SQL_EACH (wait, x->tx,
		  "SELECT kind, entity_id FROM wait WHERE model_id = ?1"
		  " ORDER BY kind = ?2, kind = ?3, failed DESC, kind, entity_id",
		  id, KIND_INSTANCE, KIND_UNIT)
		explain(x, NULL,
			(struct entity){ row_text(wait, "kind"), row_int(wait, "entity_id") });
	SQL_EACH (machine, x->tx, "SELECT * FROM machine WHERE model_id = ? ORDER BY id", id)
		if (!agent_is_current(x->presence, row_id(machine)))
			explain_one_machine(x, machine);
}

/* The offered application's chains, each hung from the relation and marked with its model. */
static void explain_offered(struct explainer *x, const struct row *twinned, json_t *context)
{
	const struct row *model = model_get(x->tx, row_int(twinned, "other_model_id"));
	const char *name = arena_printf(x->tx->arena, "%s/%s", row_text(model, "owner"),
					row_text(model, "name"));
	size_t first = json_array_size(x->chains);

	ROWS_EACH (unit, units_of_application(x->tx, row_int(twinned, "offered_id"))) {
		explain_unit(x, NULL, unit);
		explain(x, NULL, (struct entity){ KIND_INSTANCE, row_int(unit, "machine_id") });
	}
	for (size_t i = first; i < json_array_size(x->chains); i++) {
		json_t *chain = json_array_get(x->chains, i);

		JSON_EACH (link, chain)
			json_put_text(link, "model", name);
		json_array_insert(chain, 0, context);
	}
}

/* Whoever may not read the other model learns only that it is busy. */
static void explain_twinned(struct explainer *x, const struct call *c, const struct row *twinned)
{
	size_t before = json_array_size(x->chains);
	json_t *context = new_link(x, KIND_RELATION, row_text(twinned, "name"),
				   "is waiting for the offering model", x->tx->now);

	if (user_model_access(x->tx, c->user, row_int(twinned, "other_model_id")) >=
	    MODEL_ACCESS_READ)
		explain_offered(x, twinned, context);
	if (json_array_size(x->chains) == before && before < WHY_CHAINS_MAX &&
	    counterparts_are_busy(c, twinned))
		json_array_append(json_push(x->chains, json_array()), context);
}

static void explain_crossings(struct explainer *x, const struct call *c, struct entity entity)
{
	ROWS_EACH (twinned, twinned_relations(x->tx, call_model_id(c))) {
		bool is_application = str_eq(entity.kind, KIND_APPLICATION) &&
				      (entity.id == row_int(twinned, "application_id") ||
				       entity.id == row_int(twinned, "remote_id"));
		bool is_relation =
			str_eq(entity.kind, KIND_RELATION) && entity.id == row_id(twinned);

		if (str_eq(entity.kind, KIND_MODEL) || is_application || is_relation)
			explain_twinned(x, c, twinned);
	}
}

void why_explain(const struct call *c, struct entity entity, json_t *chains)
{
	struct explainer x = {
		.tx = c->tx,
		.presence = c->host->presence,
		.chains = chains,
		.explained = json_keep(c->arena, json_object()),
	};

	if (str_eq(entity.kind, KIND_MODEL)) {
		explain_model(&x, entity.id);
	} else if (str_eq(entity.kind, KIND_APPLICATION)) {
		explain_application(&x, entity.id);
	} else if (str_eq(entity.kind, KIND_UNIT)) {
		explain_unit(&x, NULL, unit_get(c->tx, entity.id));
	} else if (str_eq(entity.kind, KIND_MACHINE)) {
		explain_one_machine(&x, machine_get(c->tx, entity.id));
		ROWS_EACH (container, machine_containers(c->tx, entity.id))
			explain_one_machine(&x, container);
	} else {
		explain(&x, NULL, entity);
	}
	explain_crossings(&x, c, entity);
}
