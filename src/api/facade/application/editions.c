/* Refreshing, history, rollbacks and rollouts. */

#include "api/facade/application/application.h"

#include "api/agent/settled.h"
#include "api/facade/resources.h"
#include "api/rpc/facades.h"
#include "api/rpc/hub.h"
#include "api/rpc/promises.h"
#include "base/digest.h"
#include "model/app/application.h"
#include "model/app/charm.h"
#include "model/app/leadership.h"
#include "model/app/unit.h"
#include "model/core/wait.h"
#include "model/network/binding.h"
#include "model/storage/directive.h"
#include "spec/charm/charm.h"

/* clang-format off */
STATIC_DOCUMENT(option_params,
	("force", BOOL, force),
	("force-base", BOOL, force_base),
	("force-units", BOOL, force_units),
	("rolling", INT, batch_size),
	("canary", BOOL, canary),
	("batch-timeout", DURATION, timeout));
/* clang-format on */

static void list_left_behind(struct call *c, const struct row *application)
{
	SQL_EACH (unit, c->tx,
		  "SELECT unit.name FROM wait CROSS JOIN unit ON unit.id = entity_id"
		  " WHERE wait.model_id = ? AND failed = 1 AND kind = ? AND application_id = ?"
		  " ORDER BY unit.id",
		  call_model_id(c), KIND_UNIT, row_id(application))
		json_push(json_child_array(c->result, "left-behind"),
			  json_from_text(row_text(unit, "name")));
}

static void list_detached(struct txn *tx, int64_t application_id, json_t *into)
{
	ROWS_EACH (storage, storage_set_aside(tx, application_id))
		if (is_alive(storage) && !row_int(storage, "discard"))
			json_push(json_child_array(into, "detached-storage"),
				  json_from_text(row_text(storage, "name")));
}

static bool has_settled(struct call *c, const struct row *rollout)
{
	ROWS_EACH (unit, rollout_units(c->tx, row_id(rollout)))
		if (unit_unsettledness(c->tx, c->host->presence, unit, false))
			return false;
	return call_is_reconciled(c);
}

/* The first batch goes with the command if it can, and a preview lists it. */
static void begin_rollout(struct call *c, const struct row *rollout)
{
	json_put_int(c->result, "rollout", row_id(rollout));
	if (c->dry_run || has_settled(c, rollout))
		rollout_advance(c->tx, rollout);
}

bool call_change_application(struct call *c, const struct row *application,
			     const struct edition *draft, struct err *e)
{
	int64_t earlier = row_id(rollout_of(c->tx, row_id(application)));
	struct option_params p = { 0 };

	if (!fields_decode(c->arena, c->sent, option_params_fields, &p, e))
		return false;

	struct change_options options = {
		.fit = { p.force, p.force_base },
		.force_units = p.force_units,
		.pace = { p.batch_size, p.canary, p.timeout.ms },
	};
	if (!application_change(c->tx, application, draft, &options, e))
		return false;

	const struct row *latest = rollout_of(c->tx, row_id(application));
	if (row_id(latest) != earlier)
		begin_rollout(c, latest);
	else if (draft->recalled)
		list_detached(c->tx, row_id(application), c->result);
	if (draft->charm_id != row_int(application, "charm_id") && !p.force_units)
		list_left_behind(c, application);
	return true;
}

const struct row *call_find_charm(struct call *c, const char *url, const json_t *pending,
				  struct err *e)
{
	struct charm_upload upload = {
		.document = json_object_get(pending, "charm"),
		.sha256 = json_get_or(pending, "sha256", ""),
		.size = json_get_int(pending, "size"),
	};

	if (url && !charm_url_is_local(url))
		return hub_add_charm(c, url, e);
	if (pending && !charm_check_size(upload.document, e))
		return NULL;
	if (pending && c->dry_run)
		url = charm_add(c->tx, call_model_id(c), &upload, e);
	else if (!url)
		err_set(e, ERR_BAD_REQUEST, "\"charm-url\" is required");
	return url ? charm_take(c->tx, call_model_id(c), url, e) : NULL;
}

/* clang-format off */
STATIC_DOCUMENT(set_charm_params,
	("application", TEXT, application, REQUIRED),
	("charm-url", TEXT, charm_url),
	("pending-charm", OBJECT, pending_charm),
	("config-settings", OBJECT, texts),
	("config-values", OBJECT, values),
	("config-settings-yaml", TEXT, yaml),
	("charm-origin", OBJECT, origin),
	("resource-ids", OBJECT, resources),
	("update-resources", BOOL, update_resources),
	("endpoint-bindings", OBJECT, bindings),
	("storage-constraints", OBJECT, storage));
/* clang-format on */

STATIC_DOCUMENT(application_params, ("application", TEXT, application, REQUIRED));

STATIC_DOCUMENT(rollback_params, ("application", TEXT, application, REQUIRED),
		("revision", INT, number));

STATIC_DOCUMENT(status_params, ("application", TEXT, application, REQUIRED), ("seen", TEXT, seen));

STATIC_DOCUMENT(transfer_params, ("unit", TEXT, unit, REQUIRED));

static bool set_charm(struct call *c, struct err *e)
{
	const struct set_charm_params *p = c->params;
	const struct row *application = call_application(c, p->application, e);
	const struct row *charm =
		application ? call_find_charm(c, p->charm_url, p->pending_charm, e) : NULL;
	if (!charm)
		return false;
	if (!row_is(charm, "url", p->charm_url))
		json_put_text(c->result, "charm-url", row_text(charm, "url"));

	struct edition draft = edition_draft(c->tx, application, row_text(c->user, "name"));
	struct config_change change = { p->yaml, p->values, p->texts };
	edition_use_charm(c->tx, &draft, charm);
	return call_follow_origin(c, &draft, p->origin, e) &&
	       edition_configure(c->tx, &draft, p->application, &change, e) &&
	       edition_rebind(c->tx, call_model_id(c), &draft, p->bindings, e) &&
	       call_supply_resources(c, &draft, row_text(application, "base"), p->resources,
				     p->update_resources, e) &&
	       edition_direct_storage(c->tx, &draft, p->storage, e) &&
	       call_change_application(c, application, &draft, e);
}

static bool rollback(struct call *c, struct err *e)
{
	const struct rollback_params *p = c->params;
	const struct row *application = call_application(c, p->application, e);
	struct edition draft = { .author = row_text(c->user, "name") };

	return application && edition_recall(c->tx, application, p->number, &draft, e) &&
	       call_change_application(c, application, &draft, e);
}

static bool history(struct call *c, struct err *e)
{
	const struct application_params *p = c->params;
	const struct row *application = call_application(c, p->application, e);

	SQL_EACH (
		edition, c->tx,
		"SELECT edition.id, number, author, edition.created, storage, bindings, channel, trust,"
		"  undone, url, (SELECT count(*) FROM unit WHERE edition_id = edition.id) AS units"
		" FROM edition JOIN charm ON charm.id = charm_id WHERE application_id = ? ORDER BY number",
		row_id(application)) {
		json_t *entry = json_push(json_child_array(c->result, "revisions"), json_object());

		json_put_int(entry, "revision", row_int(edition, "number"));
		json_put_text(entry, "author", row_text(edition, "author"));
		json_put_text(entry, "time", time_format(c->arena, row_int(edition, "created")));
		json_put_text(entry, "charm", row_text(edition, "url"));
		json_put(entry, "config",
			 promise_make(c->tx, (struct promise){ PROMISED_CONFIG, row_id(edition) }));
		json_set_unless_empty(entry, "storage", row_json(c->arena, edition, "storage"));
		json_set_unless_empty(entry, "bindings",
				      bindings_by_name(c->tx, call_model_id(c),
						       row_json(c->arena, edition, "bindings")));
		json_put_nonempty(entry, "channel", row_text(edition, "channel"));
		json_put_bool(entry, "trust", row_int(edition, "trust"));
		json_put_int(entry, "units", row_int(edition, "units"));
		json_put_bool(entry, "current",
			      row_id(edition) == row_int(application, "edition_id"));
		json_put_bool(entry, "undone", row_int(edition, "undone"));
	}
	return application != NULL;
}

static const struct row *latest_rollout(struct call *c, const char *name, struct err *e)
{
	const struct row *application = call_application(c, name, e);
	const struct row *rollout = rollout_of(c->tx, row_id(application));

	if (application && !rollout)
		err_set(e, ERR_NOT_FOUND, "\"%s\" has had no rollout",
			row_text(application, "name"));
	return rollout;
}

static void describe_rollout(struct txn *tx, const struct row *rollout, json_t *into)
{
	int64_t to = row_int(rollout, "to_edition_id");
	const struct row *wait = wait_get(tx, (struct entity){ KIND_ROLLOUT, row_id(rollout) });
	const struct row *counts =
		sql_row(tx,
			"SELECT count(*) AS units, sum(edition_id = ?) AS changed FROM unit"
			" WHERE application_id = ? AND life = 'alive'",
			to, row_int(rollout, "application_id"));

	json_put_int(into, "id", row_id(rollout));
	json_put_text(into, "application", row_text(rollout, "name"));
	json_put_text(into, "state", row_text(rollout, "state"));
	json_put_int(into, "from",
		     row_int(edition_get(tx, row_int(rollout, "from_edition_id")), "number"));
	json_put_int(into, "to", row_int(edition_get(tx, to), "number"));
	json_put_int(into, "batch", row_int(rollout, "batch"));
	json_put_int(into, "units", row_int(counts, "units"));
	json_put_int(into, "changed", row_int(counts, "changed"));
	json_put_int(into, "changing",
		     rollout_awaits_baseline(rollout)
			     ? 0
			     : (int64_t)rollout_units(tx, row_id(rollout)).count);
	json_put_nonempty(into, "waiting", row_text(wait, "reason"));
	json_put_nonempty(into, "failure", row_text(rollout, "message"));
	json_put_text(into, "started", time_format(tx->arena, row_int(rollout, "started")));
	if (rollout_is_active(rollout))
		return;
	json_put_text(into, "ended", time_format(tx->arena, row_int(rollout, "ended")));
	list_detached(tx, row_int(rollout, "application_id"), into);
}

/* With `seen`, the `mark` of an earlier answer, it waits for a different one. */
static bool rollout_status(struct call *c, struct err *e)
{
	const struct status_params *p = c->params;
	const struct row *rollout = latest_rollout(c, p->application, e);
	if (!rollout)
		return false;

	describe_rollout(c->tx, rollout, c->result);
	const char *text = json_text(c->arena, c->result);
	const char *mark = sha256_hex(c->arena, text, strlen(text));
	json_put_text(c->result, "mark", mark);
	return !str_eq(p->seen, mark) || err_set(e, ERR_WAIT, "waiting for the rollout");
}

static bool list_rollouts(struct call *c, UNUSED struct err *e)
{
	json_t *list = json_child_array(c->result, "rollouts");

	SQL_EACH (
		rollout, c->tx,
		"SELECT rollout.* FROM application JOIN rollout ON application_id = application.id"
		" WHERE application.model_id = ?",
		call_model_id(c))
		describe_rollout(c->tx, rollout, json_push(list, json_object()));
	return true;
}

static const struct row *steerable_rollout(struct call *c, struct err *e)
{
	const struct application_params *p = c->params;
	const struct row *rollout = latest_rollout(c, p->application, e);

	if (!rollout || rollout_state_of(rollout) == ROLLOUT_RUNNING ||
	    rollout_state_of(rollout) == ROLLOUT_PAUSED)
		return rollout;
	return err_null(e, ERR_NOT_VALID, "the last rollout of \"%s\" is %s",
			row_text(rollout, "name"), row_text(rollout, "state"));
}

static bool pause_or_resume(struct call *c, struct err *e)
{
	const struct row *rollout = steerable_rollout(c, e);

	rollout_set_paused(c->tx, rollout, str_eq(c->request->method, "PauseRollout"));
	return rollout != NULL;
}

static bool abort_rollout(struct call *c, struct err *e)
{
	const struct row *rollout = steerable_rollout(c, e);

	if (rollout)
		rollout_undo(c->tx, rollout,
			     arena_printf(c->arena, "%s aborted it", row_text(c->user, "name")));
	return rollout != NULL;
}

static bool transfer_leadership(struct call *c, struct err *e)
{
	const struct transfer_params *p = c->params;
	const struct row *unit =
		entity_if_alive(unit_find(c->tx, call_model_id(c), p->unit, e), KIND_UNIT, e);

	if (!unit)
		return false;
	if (!agent_is_connected(c->host->presence, row_int(unit, "machine_id")))
		return err_set(e, ERR_NOT_VALID, "unit %s cannot lead: its agent is not connected",
			       p->unit);
	leadership_transfer(c->tx, unit);
	return true;
}

const struct method edition_methods[] = {
	{ "Application", "SetCharm", ACCESS_WRITE, set_charm, PARAMS_OF(set_charm_params) },
	{ "Geas", "History", ACCESS_READ, history, PARAMS_OF(application_params) },
	{ "Geas", "Rollback", ACCESS_WRITE, rollback, PARAMS_OF(rollback_params) },
	{ "Geas", "RolloutStatus", ACCESS_READ, rollout_status, PARAMS_OF(status_params),
	  .patient = true },
	{ "Geas", "Rollouts", ACCESS_READ, list_rollouts },
	{ "Geas", "PauseRollout", ACCESS_WRITE, pause_or_resume, PARAMS_OF(application_params) },
	{ "Geas", "ResumeRollout", ACCESS_WRITE, pause_or_resume, PARAMS_OF(application_params) },
	{ "Geas", "AbortRollout", ACCESS_WRITE, abort_rollout, PARAMS_OF(application_params) },
	{ "Geas", "TransferLeadership", ACCESS_WRITE, transfer_leadership,
	  PARAMS_OF(transfer_params) },
	{ 0 },
};
