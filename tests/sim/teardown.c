/* Judges each teardown hook by the store, as it begins. */
#include "backups.h"

struct sighting {
	struct sim *sim;
	struct arena *a;
	const struct row *unit; /* which is alive */
	const struct hook_facts *facts;
	const json_t *recorded; /* the hook, in the unit's state file */
};

static bool always(UNUSED const struct sighting *hook)
{
	return true;
}

/* Storage that is detached and attached again gets a later attachment. */
static bool storage_stays(const struct sighting *hook)
{
	return QUERY(hook->sim, hook->a,
		     "SELECT 1 FROM storage_attachment a JOIN storage s ON s.id = storage_id"
		     " WHERE unit_id = ? AND s.name = ? AND a.life = 'alive' AND a.id <= ?",
		     row_id(hook->unit), hook->facts->storage,
		     json_get_int(hook->recorded, "attachment"))
		       .count > 0;
}

/* A unit has no place in it while its charm lacks the endpoint, or its container a partner. */
static bool relation_stays(const struct sighting *hook)
{
	return QUERY(hook->sim, hook->a,
		     "SELECT 1 FROM relation r JOIN unit u ON u.model_id = r.model_id"
		     " JOIN application a ON a.id = u.application_id"
		     " WHERE u.id = ? AND number = ? AND r.life = 'alive' AND NOT halted AND ("
		     "  EXISTS (SELECT 1 FROM relation_unit WHERE unit_id = u.id AND relation_id = r.id)"
		     "  OR NOT (scope = 'container' AND subordinate)"
		     "  AND NOT EXISTS (SELECT 1 FROM rollout WHERE application_id = a.id))",
		     row_id(hook->unit), hook->facts->relation)
		       .count > 0;
}

static bool member_stays(const struct sighting *hook)
{
	return relation_stays(hook) &&
	       QUERY(hook->sim, hook->a,
		     "SELECT 1 FROM unit WHERE model_id = ? AND name = ? AND life = 'alive'",
		     row_int(hook->unit, "model_id"), hook->facts->remote_unit)
			       .count > 0;
}

static const struct teardown {
	const char *suffix; /* or a whole name */
	bool (*is_wrong)(const struct sighting *hook);
} teardowns[] = {
	{ "stop", always },
	{ "remove", always },
	{ "-storage-detaching", storage_stays },
	{ "-relation-departed", member_stays },
	{ "-relation-broken", relation_stays },
};

static const struct teardown *teardown_named(const char *hook)
{
	for (size_t i = 0; i < COUNT_OF(teardowns); i++) {
		const char *suffix = teardowns[i].suffix;

		if (*suffix == '-' ? str_ends_with(hook, suffix) : str_eq(hook, suffix))
			return &teardowns[i];
	}
	return NULL;
}

bool is_teardown(const char *hook)
{
	return teardown_named(hook) != NULL;
}

void check_teardown(const struct process *process)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const struct machine *machine = process->machine;
	const struct teardown *teardown = teardown_named(process->hook);
	struct sim *sim = machine->sim;

	/* An agent cannot know of a restore until it has connected again. */
	if (!teardown || machine->restores_seen != sim->restores)
		return;
	ROWS_EACH (unit, QUERY(sim, &a,
			       "SELECT u.id, model_id FROM unit u JOIN model ON model.id = model_id"
			       " WHERE uuid = ? AND u.name = ? AND u.life = 'alive'",
			       machine->model_uuid, process->unit->name)) {
		struct sighting hook = { sim, &a, unit, context_facts(process->context),
					 json_object_get(process->unit->state, "hook") };

		if (teardown->is_wrong(&hook))
			violation(sim, "teardown", "%s ran %s, for something that is alive",
				  process->unit->name, process->hook);
	}
}
