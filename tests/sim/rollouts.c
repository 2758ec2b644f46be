#include "rollouts.h"

#include <inttypes.h>

#include "user.h"

#define PATIENCE (30 * SECOND)
#define HOPELESS_ATTEMPTS 100

static const char sound_applications[] =
	"SELECT a.id, a.name, a.leader_id, a.term, c.name AS charm, r.config, r.number,"
	"  a.edition_id, a.exposed, " CHARM_VARIANTS " AS variants,"
	"  (SELECT count(*) FROM unit WHERE application_id = a.id AND life = 'alive') AS units"
	" FROM application a JOIN edition r ON r.id = a.edition_id"
	" JOIN charm c ON c.id = r.charm_id"
	" WHERE a.model_id = ? AND a.life = 'alive' AND NOT " REVISION_IS_BROKEN
	" AND NOT EXISTS (SELECT 1 FROM rollout WHERE application_id = a.id AND ended IS NULL)"
	" AND units >= ? ORDER BY units DESC, a.id";

/* The earlier rows are the likelier. NULL if there are none. */
static const struct row *pick_row(struct sim *sim, struct rows rows)
{
	if (rows.count == 0)
		return NULL;
	return rows.items[dice_below(&sim->dice, 1 + dice_below(&sim->dice, rows.count))];
}

static json_t *naming(struct arena *a, const struct row *application)
{
	return json_keep(a, json_pack("{ss}", "application", row_text(application, "name")));
}

static void put_mood(json_t *params, const char *mood)
{
	json_put_text(json_child_object(params, "config-values"), MOOD_KEY, mood);
}

void rollout_put_charm(struct sim *sim, struct arena *a, json_t *params,
		       const struct row *application, struct edition edition)
{
	edition.serial = ++sim->editions;
	edition.variants ^= (int)row_int(application, "variants");
	json_put_text(params, "charm-url",
		      client_upload(sim, a, charm_named(row_text(application, "charm")), edition));
}

/* Changes. Each adds to the params, and sends them. */

static void config(struct sim *sim, struct arena *a, const struct row *application, json_t *params,
		   bool broken)
{
	const char *bad_mood = dice_one_in(&sim->dice, 3) ? MOOD_BLOCKED : MOOD_FAILING;
	put_mood(params, broken ? bad_mood
				: arena_printf(a, "fine %" PRId64 " for %s", ++sim->editions,
					       row_text(application, "name")));
	client_call(sim, a, "Application.SetConfigs",
		    with_timeout(json_keep(a, json_pack("{s[O]}", "Args", params)), PATIENCE));
}

static void refresh(struct sim *sim, struct arena *a, const struct row *application, json_t *params,
		    bool broken)
{
	struct edition edition = {
		.broken = broken,
		.variants =
			sim->peers_may_change && !dice_one_in(&sim->dice, 4) ? VARIANT_RINGED : 0,
	};
	rollout_put_charm(sim, a, params, application, edition);
	client_call(sim, a, "Application.SetCharm", with_timeout(params, PATIENCE));
}

/* To an edition that differs in nothing that the sequence has set. It may have been undone. */
static void rollback(struct sim *sim, struct arena *a, const struct row *application,
		     json_t *params, bool broken)
{
	const struct row *earlier = pick_row(
		sim,
		QUERY(sim, a,
		      "SELECT r.number FROM edition r JOIN charm c ON c.id = r.charm_id"
		      " WHERE application_id = ? AND r.number != ? AND " CHARM_VARIANTS " = ?"
		      " AND NOT EXISTS (SELECT 1 FROM edition later JOIN charm c ON c.id = later.charm_id"
		      "  WHERE later.application_id = ?1 AND later.id > r.id"
		      "  AND (" CHARM_VARIANTS " != ?3 OR later.storage != r.storage"
		      "   OR later.bindings != r.bindings))"
		      " AND r.config ->> 'text' IS ? ->> 'text' AND " REVISION_IS_BROKEN " = ?"
		      " ORDER BY r.number DESC",
		      row_id(application), row_int(application, "number"),
		      row_int(application, "variants"), row_text(application, "config"), broken));
	if (!earlier) {
		refresh(sim, a, application, params, broken);
		return;
	}
	sim->editions++;
	json_put_int(params, "revision", row_int(earlier, "number"));
	client_call(sim, a, "Geas.Rollback", with_timeout(params, PATIENCE));
}

static void (*const changes[])(struct sim *, struct arena *, const struct row *, json_t *,
			       bool) = { config, refresh, rollback };

static void watch_rollout(struct sim *sim, struct arena *a, const struct row *application,
			  const json_t *params)
{
	const struct row *before =
		QUERY(sim, a,
		      "SELECT (SELECT id FROM rollout WHERE application_id = ?) AS rollout_id,"
		      " (SELECT max(id) FROM unit) AS unit_id",
		      row_id(application))
			.items[0];
	struct watch *watch = arena_alloc(&sim->arena, sizeof *watch);

	for (struct watch *other = sim->watches; other; other = other->next)
		other->ended |= other->application_id == row_id(application);
	*watch = (struct watch){
		.next = sim->watches,
		.application_id = row_id(application),
		.earlier_rollout_id = row_int(before, "rollout_id"),
		.newest_unit_id = row_int(before, "unit_id"),
		.batch_size = json_get_int(params, "rolling"),
		.canary = json_get_bool(params, "canary"),
		.leader_id = row_int(application, "leader_id"),
		.term = row_int(application, "term"),
	};
	sim->watches = watch;
}

const struct row *rollout_pick_application(struct sim *sim, struct arena *a, int64_t least_units)
{
	return pick_row(
		sim, QUERY(sim, a, sound_applications, row_id(model_current(sim, a)), least_units));
}

void rollout_put_pace(struct sim *sim, struct arena *a, const struct row *application,
		      json_t *params)
{
	struct dice *dice = &sim->dice;
	bool canary = dice_one_in(dice, 3);

	json_put_bool(params, "canary", canary);
	json_put_int(params, "rolling", dice_below(dice, 3) + !canary);
	json_put_int(params, "batch-timeout",
		     (1 + dice_below(dice, 4)) * MINUTE * NANOSECONDS_PER_MS);
	watch_rollout(sim, a, application, params);
}

void user_roll(struct sim *sim, struct arena *a)
{
	struct dice *dice = &sim->dice;
	const struct row *application =
		rollout_pick_application(sim, a, dice_one_in(dice, 4) ? 0 : 2);
	if (!application)
		return;

	json_t *params = naming(a, application);
	bool in_batches = !dice_one_in(dice, 6);
	if (in_batches)
		rollout_put_pace(sim, a, application, params);
	DICE_PICK(dice, changes)(sim, a, application, params, in_batches && dice_one_in(dice, 3));
}

static void transfer_leadership(struct sim *sim, struct arena *a)
{
	const struct row *unit = pick_row(
		sim, QUERY(sim, a,
			   "SELECT u.name FROM unit u JOIN application a ON a.id = application_id"
			   " WHERE u.model_id = ? AND u.id IS NOT leader_id ORDER BY u.id",
			   row_id(model_current(sim, a))));
	if (unit)
		client_call(sim, a, "Geas.TransferLeadership",
			    json_keep(a, json_pack("{ss}", "unit", row_text(unit, "name"))));
}

void user_steer(struct sim *sim, struct arena *a)
{
	static const char *const methods[] = { "Geas.PauseRollout", "Geas.AbortRollout" };
	const struct row *rollout = pick_row(
		sim, QUERY(sim, a,
			   "SELECT name, state FROM rollout WHERE model_id = ? AND ended IS NULL",
			   row_id(model_current(sim, a))));

	if (!rollout || dice_one_in(&sim->dice, 3))
		transfer_leadership(sim, a);
	else if (row_is(rollout, "state", "paused") && dice_one_in(&sim->dice, 2))
		client_call(sim, a, "Geas.ResumeRollout", naming(a, rollout));
	else
		client_call(sim, a, DICE_PICK(&sim->dice, methods), naming(a, rollout));
}

/* The sequence has replaced a broken charm, but a unit in error keeps it until it is forced. */
static void force_left_behind(struct sim *sim, struct arena *a, int64_t model_id)
{
	ROWS_EACH (application,
		   QUERY(sim, a,
			 "SELECT a.name, c.url FROM application a"
			 " JOIN edition r ON r.id = a.edition_id JOIN charm c ON c.id = r.charm_id"
			 " WHERE a.model_id = ? AND a.life = 'alive' AND NOT " REVISION_IS_BROKEN
			 " AND EXISTS (SELECT 1 FROM edition r JOIN charm c ON c.id = r.charm_id"
			 "  WHERE application_id = a.id AND NOT undone AND " REVISION_IS_BROKEN ")"
			 " AND EXISTS (SELECT 1 FROM wait JOIN unit ON unit.id = entity_id"
			 "  WHERE kind = 'unit' AND application_id = a.id AND attempts >= ?)"
			 " AND NOT EXISTS ("
			 "  SELECT 1 FROM rollout WHERE application_id = a.id AND ended IS NULL)",
			 model_id, HOPELESS_ATTEMPTS)) {
		json_t *params = naming(a, application);

		sim->swapped = true;
		json_put_bool(params, "force-units", true);
		json_put_text(params, "charm-url", row_text(application, "url"));
		client_call(sim, a, "Application.SetCharm", with_timeout(params, PATIENCE));
	}
}

void user_unblock_rollouts(struct sim *sim, struct arena *a)
{
	if (!sim->watches)
		return;
	int64_t model_id = row_id(model_current(sim, a));
	ROWS_EACH (rollout,
		   QUERY(sim, a, "SELECT name FROM rollout WHERE model_id = ? AND state = 'paused'",
			 model_id))
		client_call(sim, a, "Geas.ResumeRollout", naming(a, rollout));

	force_left_behind(sim, a, model_id);

	/* A rollout completes, however broken, if no unit is left to try it. */
	ROWS_EACH (application,
		   QUERY(sim, a,
			 "SELECT a.name, c.name AS charm, " CHARM_VARIANTS " AS variants"
			 " FROM application a"
			 " JOIN edition r ON r.id = a.edition_id JOIN charm c ON c.id = r.charm_id"
			 " WHERE a.model_id = ? AND a.life = 'alive' AND " REVISION_IS_BROKEN
			 " AND NOT EXISTS ("
			 "  SELECT 1 FROM rollout WHERE application_id = a.id AND ended IS NULL)",
			 model_id)) {
		json_t *params = naming(a, application);
		sim->swapped = true;
		json_put_bool(params, "force-units", true);
		put_mood(params, DEFAULT_MOOD);
		rollout_put_charm(sim, a, params, application, (struct edition){ 0 });
		client_call(sim, a, "Application.SetCharm", with_timeout(params, PATIENCE));
	}
}
