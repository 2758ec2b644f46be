/* The Geas facade: waiting, and asking why. */

#include "api/agent/counterparts.h"
#include "api/rpc/access.h"
#include "api/rpc/facades.h"
#include "api/view/why.h"
#include "model/app/application.h"
#include "model/app/unit.h"
#include "model/cloud/inventory.h"
#include "model/cloud/late_create.h"
#include "model/core/model.h"
#include "model/core/task.h"
#include "model/core/uptime.h"
#include "model/core/wait.h"
#include "model/machine/machine.h"
#include "model/offer/saas.h"
#include "model/relation/relation.h"
#include "proto/messages.h"
#include "spec/names.h"

static bool awaits_offers(const struct call *c)
{
	ROWS_EACH (twinned, twinned_relations(c->tx, call_model_id(c))) {
		if (counterparts_are_busy(c, twinned)) {
			c->tx->other_model_id = row_int(twinned, "other_model_id");
			return true;
		}
	}
	return false;
}

static bool is_settled(const struct call *c)
{
	struct agent_counts agents = presence_counts(c->host->presence, call_model_id(c));

	return call_is_reconciled(c) && agents.current == agents.connected &&
	       agents.current == agents.expected && !model_has_waits(c->tx, call_model_id(c)) &&
	       !awaits_offers(c);
}

/* A held hook waits for a person, who may be the one that is looking at this. */
static bool go_on_waiting(const struct call *c, struct err *e)
{
	struct strings held = sql_strings(
		c->tx,
		"SELECT unit.name FROM status JOIN unit ON unit.id = entity_id"
		" WHERE status.model_id = ? AND instr(data, '" HOOK_HELD "') AND kind = ?"
		" AND data ->> 'waiting-for' LIKE '%" HOOK_HELD "' LIMIT 1",
		call_model_id(c), STATUS_OF_UNIT_AGENT);

	if (held.count)
		return err_set(e, ERR_WAIT, "waiting for %s, which is " HOOK_HELD, held.items[0]);
	return err_set(e, ERR_WAIT, "waiting for the model to settle");
}

static bool wait_until_settled(struct call *c, struct err *e)
{
	json_t *pending = json_child_array(c->result, "pending");
	bool failed = call_is_reconciled(c) && model_has_failures(c->tx, call_model_id(c));

	/* A reconciler that cannot read its facts has stored no reason. */
	if (!store_seems_sound(c->tx->store, e))
		return false;
	if (!failed && is_settled(c)) {
		json_put_text(c->result, "outcome", "settled");
		return true;
	}
	if (!failed && !c->out_of_time)
		return go_on_waiting(c, e);
	json_put_text(c->result, "outcome", failed ? "error" : "timeout");
	why_explain(c, (struct entity){ KIND_MODEL, call_model_id(c) }, pending);
	return true;
}

/* clang-format off */
STATIC_DOCUMENT(geas_params,
	("name", TEXT, name),
	("entity", TEXT, entity),
	("ids", LIST, ids),
	("since", INT, since),
	("uuids", STRINGS, uuids),
	("all", BOOL, all),
	/* The caller began their destruction, so one that is alive is an error. */
	("dying", BOOL, dying));
/* clang-format on */

static const struct row *find_relation(struct call *c, const char *text, struct err *e)
{
	int64_t number = -1;
	const struct row *relation =
		str_to_int(text, &number) ? relation_lookup(c->tx, call_model_id(c), number) : NULL;

	return relation ?: err_null(e, ERR_NOT_FOUND, "relation %s not found", text);
}

/* An id of 0 on failure. An application may be called "model" or "unit-a", and comes first. */
static struct entity find_entity(struct call *c, const char *text, struct err *e)
{
	int64_t model_id = call_model_id(c);
	const char *name = text;
	enum tag_kind kind;

	if (!any_application_lookup(c->tx, model_id, text)) {
		if (str_empty(text) || str_eq(text, KIND_MODEL))
			return (struct entity){ KIND_MODEL, model_id };
		if (!tag_parse_any(c->arena, text, &kind, &name, e))
			name = text;
	}
	if (str_after(name, "relation:"))
		return (struct entity){ KIND_RELATION,
					row_id(find_relation(c, str_after(name, "relation:"), e)) };
	if (machine_name_valid(name))
		return (struct entity){ KIND_MACHINE,
					row_id(machine_find(c->tx, model_id, name, e)) };
	if (strchr(name, '/'))
		return (struct entity){ KIND_UNIT, row_id(unit_find(c->tx, model_id, name, e)) };
	return (struct entity){ KIND_APPLICATION,
				row_id(saas_lookup(c->tx, model_id, name)
					       ?: application_find(c->tx, model_id, name, e)) };
}

static bool why(struct call *c, struct err *e)
{
	const struct geas_params *p = c->params;
	struct entity entity = find_entity(c, p->entity, e);

	if (entity.id)
		why_explain(c, entity, json_child_array(c->result, "chains"));
	return store_seems_sound(c->tx->store, e) && entity.id != 0;
}

static bool wait_for_tasks(struct call *c, struct err *e)
{
	const struct geas_params *p = c->params;

	/* An ended task stays so, and this call is run again for each that ends. */
	if (!c->progress->state)
		c->progress->state = arena_alloc(&c->progress->arena, sizeof(size_t));
	for (size_t *ended = c->progress->state; *ended < json_array_size(p->ids.items); ++*ended) {
		const json_t *id = json_array_get(p->ids.items, *ended);
		int64_t number = json_integer_value(id);

		if (json_is_string(id) && !str_to_int(json_string_value(id), &number))
			return err_set(e, ERR_NOT_VALID, "\"%s\" is not a task",
				       json_string_value(id));

		const struct row *task = task_find(c->tx, call_model_id(c), number, e);
		if (!task)
			return false;
		if (!task_has_ended(task))
			return err_set(e, ERR_WAIT, "waiting for task %lld on %s",
				       (long long)number, row_text(task, "receiver"));
	}
	return true;
}

static bool next_change(struct call *c, struct err *e)
{
	const struct geas_params *p = c->params;
	int64_t serial = presence_serial(c->host->presence, call_model_id(c));

	json_put_int(c->result, "serial", serial);
	return serial != p->since || err_set(e, ERR_WAIT, "waiting for a change");
}

static const char *counted(struct arena *a, int64_t count, const char *noun)
{
	return arena_printf(a, "%lld %s%s", (long long)count, noun, count == 1 ? "" : "s");
}

/* ERR_WAIT, with what the model has left and, if it is stuck, the cause. */
static bool wait_for_model(struct call *c, const struct row *model, struct err *e)
{
	const struct geas_params *p = c->params;
	struct arena *a = c->arena;

	if (p->dying && is_alive(model) && !row_int(model, "is_controller"))
		return err_set(e, ERR_NOT_VALID,
			       "model \"%s\" is no longer being destroyed: a backup was restored",
			       row_text(model, "name"));

	const struct row *left = sql_row(
		c->tx,
		"SELECT (SELECT count(*) FROM application WHERE model_id = ?1) AS applications,"
		"  (SELECT count(*) FROM (SELECT owner_id FROM cloud_resource"
		"   WHERE model_id = ?1 AND kind = 'instance' UNION"
		"   SELECT id FROM machine WHERE model_id = ?1 AND NOT is_controller)) AS machines",
		row_id(model));
	const char *stuck = sql_text(c->tx,
				     "SELECT '; ' || kind || ' ' || name || ' ' || reason FROM wait"
				     " WHERE model_id = ? AND (failed OR last_error IS NOT NULL)",
				     row_id(model));

	return err_set(e, ERR_WAIT, "waiting for model \"%s\" to go: %s and %s left%s",
		       row_text(model, "name"),
		       counted(a, row_int(left, "applications"), "application"),
		       counted(a, row_int(left, "machines"), "machine"), str_or(stuck, ""));
}

static bool wait_for_all_models(struct call *c, struct err *e)
{
	if (!user_is_superuser(c->user))
		return permission_denied(e);
	ROWS_EACH (model, model_list(c->tx))
		if (!row_int(model, "is_controller") ||
		    sql_int(c->tx,
			    "SELECT 1 FROM cloud_resource"
			    " LEFT JOIN machine ON kind = 'instance' AND machine.id = owner_id"
			    " WHERE cloud_resource.model_id = ?1 AND is_controller IS NOT 1"
			    " UNION ALL SELECT 1 FROM machine WHERE model_id = ?1"
			    "  AND (NOT is_controller OR life != 'alive')"
			    " UNION ALL SELECT 1 FROM application WHERE model_id = ?1",
			    row_id(model)))
			return wait_for_model(c, model, e);

	/* Once the controller has gone, nothing would remove what it makes. */
	const struct row *late = late_create_awaited(c->tx);
	return !late ||
	       err_set(e, ERR_WAIT,
		       "cloud \"%s\" may still finish a create that was cancelled; watching for it"
		       " until %s. \"geas kill-controller --timeout 0\" does not wait",
		       row_text(late, "cloud"),
		       time_format_seconds(c->arena,
					   uptime_date(c->tx, row_int(late, "appears_by"))));
}

static bool wait_until_models_gone(struct call *c, struct err *e)
{
	const struct geas_params *p = c->params;

	if (p->all)
		return wait_for_all_models(c, e);
	STRINGS_EACH (uuid, p->uuids) {
		const char *tag = tag_format(c->arena, TAG_MODEL, uuid);
		const struct row *model = access_find_model(c, tag, MODEL_ACCESS_READ, e);

		if (model)
			return wait_for_model(c, model, e);
		if (e->code != ERR_NOT_FOUND)
			return false;
	}
	return true;
}

static bool inventory(struct call *c, UNUSED struct err *e)
{
	inventory_describe(c->tx, c->result);
	return true;
}

static bool wait_until_model_exists(struct call *c, struct err *e)
{
	const struct geas_params *p = c->params;
	const char *uuid = sql_text(c->tx,
				    "SELECT uuid FROM model JOIN user ON user.id = owner_id"
				    " WHERE user.name || '/' || model.name = ?",
				    p->name);

	return (uuid && access_find_model(c, tag_format(c->arena, TAG_MODEL, uuid),
					  MODEL_ACCESS_READ, e)) ||
	       err_set(e, ERR_WAIT, "waiting for model \"%s\" to be added", str_or(p->name, ""));
}

const struct method geas_methods[] = {
	{ "Geas", "Wait", ACCESS_READ, wait_until_settled, .patient = true },
	{ "Geas", "Holdings", ACCESS_SUPERUSER, inventory },
	{ "Geas", "Why", ACCESS_READ, why, PARAMS_OF(geas_params) },
	{ "Geas", "WaitTasks", ACCESS_READ, wait_for_tasks, PARAMS_OF(geas_params),
	  .patient = true },
	{ "Geas", "NextChange", ACCESS_READ, next_change, PARAMS_OF(geas_params), .patient = true },
	{ "Geas", "WaitModel", ACCESS_USER, wait_until_model_exists, PARAMS_OF(geas_params),
	  .patient = true },
	{ "Geas", "WaitModelsGone", ACCESS_USER, wait_until_models_gone, PARAMS_OF(geas_params),
	  .patient = true },
	{ 0 },
};
