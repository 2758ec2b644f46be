#include "user.h"

#include <inttypes.h>

#include "base/buf.h"
#include "base/clock.h"
#include "model/core/status.h"
#include "rollouts.h"
#include "spec/names.h"
#include "upgrades.h"

#define THINKING_TIME (2 * SECOND)

json_t *with_timeout(json_t *params, int64_t timeout)
{
	json_put_int(params, "wait-timeout", timeout * NANOSECONDS_PER_MS);
	return params;
}

/* Takes the params. */
static struct answer call(struct sim *sim, struct arena *a, const char *method, json_t *params)
{
	return client_call(sim, a, method, json_keep(a, params));
}

static void resolve_all(struct sim *sim, struct arena *a, bool retry)
{
	sim->skipped |= !retry;
	call(sim, a, "Application.ResolveUnitErrors",
	     json_pack("{sb sb}", "all", true, "retry", retry));
}

static void resolved(struct sim *sim, struct arena *a)
{
	resolve_all(sim, a, sim->needs_hooks || !dice_one_in(&sim->dice, 10));
}

/* The hook may have ended by the time that its agent hears, and no other may be killed. */
static void kill_hook(struct sim *sim, struct arena *a)
{
	struct rows busy = QUERY(sim, a,
				 "SELECT name FROM unit JOIN status ON entity_id = unit.id"
				 " WHERE unit.model_id = ? AND kind = ? AND status = 'executing'",
				 row_id(model_current(sim, a)), STATUS_OF_UNIT_AGENT);
	if (busy.count == 0)
		return;
	const char *name = row_text(busy.items[dice_below(&sim->dice, busy.count)], "name");
	call(sim, a, "Geas.KillHooks",
	     json_pack("{s[{ss}] sb}", "entities", "tag", tag_format(a, TAG_UNIT, name), "retry",
		       true));
}

static void start_machine(struct sim *sim, struct arena *a)
{
	struct rows machines = QUERY(sim, a, "SELECT name FROM machine WHERE model_id = ?",
				     row_id(model_current(sim, a)));
	if (machines.count == 0)
		return;
	const char *name = row_text(machines.items[dice_below(&sim->dice, machines.count)], "name");
	call(sim, a, "Geas.StartMachines",
	     json_pack("{s[{ss}]}", "entities", "tag", tag_format(a, TAG_MACHINE, name)));
}

static void retry_provisioning(struct sim *sim, struct arena *a)
{
	call(sim, a, "MachineManager.RetryProvisioning", json_pack("{sb}", "all", true));
}

/* It is cancelled half the time, before or after it has begun. */
static void run_action(struct sim *sim, struct arena *a, const char *unit)
{
	call(sim, a, "Action.EnqueueOperation",
	     json_pack("{s[{ss ss}]}", "actions", "receiver", tag_format(a, TAG_UNIT, unit), "name",
		       SIM_ACTION));

	struct rows open = QUERY(sim, a,
				 "SELECT 'action-' || number AS tag FROM task"
				 " WHERE model_id = ? AND completed IS NULL",
				 row_id(model_current(sim, a)));
	if (open.count && dice_one_in(&sim->dice, 2))
		call(sim, a, "Action.Cancel",
		     json_pack("{s[{ss}]}", "entities", "tag", row_text(open.items[0], "tag")));
}

static void exec(struct sim *sim, struct arena *a)
{
	bool on_unit = dice_one_in(&sim->dice, 2);
	struct rows receivers = QUERY(sim, a,
				      on_unit ? "SELECT name FROM unit WHERE model_id = ?"
					      : "SELECT name FROM machine WHERE model_id = ?",
				      row_id(model_current(sim, a)));
	if (receivers.count == 0)
		return;
	const char *name =
		row_text(receivers.items[dice_below(&sim->dice, receivers.count)], "name");
	if (on_unit && dice_one_in(&sim->dice, 2)) {
		run_action(sim, a, name);
		return;
	}
	bool parallel = dice_one_in(&sim->dice, 2);
	const char *command = arena_printf(
		a, "%s %" PRId64, parallel ? "together" : EXCLUSIVE_COMMAND, sim->events_made);
	json_int_t timeout = dice_below(&sim->dice, 3) * SECOND * NANOSECONDS_PER_MS;
	call(sim, a, "Action.Run",
	     json_pack("{s[s] ss sb sI}", on_unit ? "units" : "machines", name, "commands", command,
		       "parallel", parallel, "timeout", timeout));
}

static void status(struct sim *sim, struct arena *a)
{
	struct answer answer = call(sim, a, "Client.FullStatus", json_object());
	if (answer.error.code && answer.error.code != ERR_TRY_AGAIN)
		violation(sim, "no-errors", "status: %s", answer.error.msg);
}

const char *user_ask_why(struct sim *sim, struct arena *a)
{
	struct answer answer = call(sim, a, "Geas.Why", json_object());
	SCOPED(buf_free) struct buf text = { 0 };
	JSON_EACH (chain, json_object_get(answer.response, "chains")) {
		JSON_EACH (link, chain) {
			const char *name = json_get_or(link, "name", "");
			const char *reason = json_get_or(link, "reason", "");
			if (str_empty(reason) || !json_get_text(link, "since"))
				violation(sim, "reasons", "why gives no reason or time for %s",
					  name);
			buf_printf(&text, "%s%s %s %s", link_index ? " <- " : "; ",
				   json_get_or(link, "kind", ""), name, reason);
		}
	}
	return buf_finish(&text, a);
}

static void why(struct sim *sim, struct arena *a)
{
	user_ask_why(sim, a);
}

static void (*const meddlings[])(struct sim *, struct arena *) = {
	resolved, kill_hook, start_machine, retry_provisioning, exec,
	exec,     status,    why,           user_upgrade,
};

void user_meddle(struct sim *sim)
{
	SCOPED(arena_free) struct arena a = { 0 };
	if (model_current(sim, &a))
		DICE_PICK(&sim->dice, meddlings)(sim, &a);
}

void user_meddle_with_rollouts(struct sim *sim)
{
	SCOPED(arena_free) struct arena a = { 0 };
	if (!model_current(sim, &a))
		return;
	bool starts = !dice_one_in(&sim->dice, 3);
	if (starts)
		user_roll(sim, &a);
	if (!starts || dice_one_in(&sim->dice, 4))
		user_steer(sim, &a);
}

void user_unblock(struct sim *sim)
{
	SCOPED(arena_free) struct arena a = { 0 };
	FOR_EACH_MODEL (sim) {
		resolve_all(sim, &a, true);
		retry_provisioning(sim, &a);
	}

	const char *before = model_switch(sim, MODEL_NAME);
	user_unblock_rollouts(sim, &a);
	if (QUERY(sim, &a, "SELECT 1 FROM model_upgrade WHERE stopped IS NOT NULL").count > 0)
		call(sim, &a, "Upgrades.Start", json_object());
	model_switch(sim, before);
}

static bool wait_once(struct sim *sim, int64_t limit)
{
	SCOPED(arena_free) struct arena a = { 0 };
	if (!model_current(sim, &a)) {
		json_t *params = with_timeout(json_pack("{sb}", "all", !sim->has_neighbour),
					      min_i64(limit, MINUTE));
		ROWS_EACH (dying, QUERY(sim, &a, "SELECT uuid FROM model WHERE life != 'alive'"))
			json_push(json_child_array(params, "uuids"),
				  json_string(row_text(dying, "uuid")));
		struct answer answer = call(sim, &a, "Geas.WaitModelsGone", params);
		return !answer.lost && !answer.error.code;
	}
	struct answer answer = call(sim, &a, "Geas.Wait", with_timeout(json_object(), limit));
	return str_eq(json_get_text(answer.response, "outcome"), "settled");
}

static bool wait_for_each(struct sim *sim, int64_t limit)
{
	bool settled = true;

	FOR_EACH_MODEL (sim)
		settled = settled && wait_once(sim, limit);
	return settled;
}

bool user_settle(struct sim *sim, int64_t limit)
{
	for (int64_t end = sim->now + limit; sim->now < end && !sim->violated;) {
		if (wait_for_each(sim, min_i64(end - sim->now, 10 * MINUTE)))
			return true;
		/* Sometimes the agent's own retry comes first. */
		if (sim->calm || dice_one_in(&sim->dice, 3))
			user_unblock(sim);
		sim_run(sim, NULL, THINKING_TIME);
	}
	return false;
}
