/* The Upgrades facade, Juju's ModelUpgrader, and what agents say about their upgrades. */

#include "api/facade/high_availability.h"
#include "api/rpc/access.h"
#include "api/rpc/facades.h"
#include "base/file.h"
#include "model/access/user.h"
#include "model/controller/upgrade.h"
#include "model/core/model.h"
#include "model/machine/machine.h"
#include "proto/calls.h"
#include "spec/version.h"

#define LAGGARDS_MAX 100

/* clang-format off */
STATIC_DOCUMENT(upgrade_params,
	("version", TEXT, version),
	("controller", BOOL, controller),
	("batch", INT, batch),
	("binaries", LIST, binaries),
	("numbered", BOOL, numbered),
	("dry-run", BOOL, dry_run),
	("seen", TEXT, seen));
/* clang-format on */

static struct agent_binary offered(const json_t *item)
{
	return (struct agent_binary){
		.version = json_get_or(item, "version", ""),
		.architecture = json_get_or(item, "architecture", ""),
		.sha256 = json_get_or(item, "sha256", ""),
		.size = json_get_int(item, "size"),
		.source_sha256 = json_get_or(item, "sha256", ""),
		.origin = "",
	};
}

/* A dry run tries the upgrade as if these had been uploaded. Gives their version. */
static const char *suppose_stored(struct call *c, const struct upgrade_params *p, struct err *e)
{
	struct agent_binary first = offered(json_array_get(p->binaries.items, 0));
	const char *version = p->numbered ? agent_binary_number(c->tx, &first, e) : first.version;

	if (!p->dry_run)
		return err_null(e, ERR_BAD_REQUEST, "\"binaries\" is only for a dry run");
	JSON_EACH (item, version ? p->binaries.items : NULL) {
		struct agent_binary binary = offered(item);
		const struct row *stored = agent_binary_get(c->tx, version, binary.architecture);

		binary.version = version;
		if (!row_is(stored, "source_sha256", binary.sha256) &&
		    !agent_binary_add(c->tx, &binary, e))
			return NULL;
	}
	return version;
}

static const char *choose_version(struct call *c, const struct upgrade_params *p, struct err *e)
{
	struct version parsed;

	if (json_array_size(p->binaries.items) > 0)
		return suppose_stored(c, p, e);
	if (!str_empty(p->version))
		return version_parse(p->version, &parsed, e) ? version_format(c->arena, parsed)
							     : NULL;

	const char *current = controller_version(c->tx);
	const char *newest = p->controller ? agent_binary_newest(c->tx) : NULL;
	return version_order(newest, current) > 0 ? newest : current;
}

static bool check_space(struct call *c, const char *version, struct err *e)
{
	const struct row *binary = agent_binary_get(c->tx, version, version_architecture());
	struct disk_room room = c->host->disk_room(c->host->context);
	/* The snapshot, and a migration that rewrites everything. */
	int64_t needed = row_int(binary, "size") + 2 * room.database;

	json_put_int(c->result, "controller-needs", needed);
	json_put_int(c->result, "controller-free", room.free);
	return room.free >= needed ||
	       err_set(e, ERR_LIMIT,
		       "the controller needs %lld MiB of disk space, and has %lld MiB",
		       (long long)mebibytes(needed), (long long)(room.free / (int64_t)MIB));
}

static void describe_machines(struct call *c, const struct row *model, const char *version)
{
	struct rows behind = machines_behind(c->tx, row_id(model), version);
	json_t *offline = json_child_array(c->result, "offline");
	json_t *sizes = json_child_object(c->result, "architectures");

	json_put_int(c->result, "machines", (int64_t)behind.count);
	ROWS_EACH (machine, behind) {
		const char *architecture = machine_architecture(c->tx, machine);

		json_put_int(sizes, architecture,
			     row_int(agent_binary_get(c->tx, version, architecture), "size"));
		if (!agent_is_connected(c->host->presence, row_id(machine)))
			json_push(offline, json_string(row_text(machine, "name")));
	}
}

static bool start_on(struct call *c, const struct row *model, const struct upgrade_params *p,
		     struct err *e)
{
	if (p->controller && !user_is_superuser(c->user))
		return permission_denied(e);
	if (p->batch < 0)
		return err_set(e, ERR_NOT_VALID, "a batch must have at least one machine");

	const char *version = choose_version(c, p, e);
	const char *running = controller_version(c->tx);
	int64_t batch = p->batch ? p->batch : UPGRADE_DEFAULT_BATCH;
	if (!version)
		return false;

	json_put_text(c->result, "version", version);
	json_put_text(c->result, "controller-version", running);
	json_put_text(c->result, "model-version", row_text(model, "agent_version"));
	json_put_int(c->result, "batch", batch);
	describe_machines(c, model, version);
	if (!p->controller)
		return model_upgrade_start(c->tx, model, version, batch, e);
	if (!controller_upgrade_start(c->tx, version, model, batch, e))
		return e->code == ERR_TRY_AGAIN && members_await_return(c, e);
	return str_eq(version, running) || check_space(c, version, e);
}

static bool start(struct call *c, struct err *e)
{
	return start_on(c, c->model, c->params, e);
}

static void list_laggards(struct call *c)
{
	json_t *laggards = json_child_array(c->result, "laggards");

	SQL_EACH (wait, c->tx,
		  "SELECT name, reason, error FROM wait JOIN machine_upgrade ON id = entity_id"
		  " WHERE wait.model_id = ? AND kind = ? ORDER BY error IS NULL, id LIMIT ?",
		  call_model_id(c), KIND_UPGRADE, LAGGARDS_MAX) {
		json_t *laggard = json_push(laggards, json_object());

		json_put_text(laggard, "machine", row_text(wait, "name"));
		json_put_text(laggard, "reason", row_text(wait, "reason"));
		json_put_nonempty(laggard, "last-error", row_text(wait, "error"));
	}
}

/* Gives the outcome, and the words for it. */
static const char *assess_model(struct call *c, const char *version, const char **message)
{
	const struct row *tally =
		sql_row(c->tx,
			"SELECT count(*) AS total, sum(state = 'done') AS done,"
			" sum(state IN ('waiting', 'admitted')) AS moving,"
			"  (SELECT stopped FROM model_upgrade WHERE model_id = ?1) AS stopped"
			" FROM machine_upgrade WHERE model_id = ?1",
			call_model_id(c));
	int64_t done = row_int(tally, "done"), total = row_int(tally, "total");

	if (!row_is(c->model, "agent_version", version)) {
		*message = arena_printf(c->arena, "the model's version is now %s",
					row_text(c->model, "agent_version"));
		return "failed";
	}
	*message = str_or(row_text(tally, "stopped"),
			  arena_printf(c->arena, "%lld of %lld machines upgraded", (long long)done,
				       (long long)total));
	if (row_text(tally, "stopped"))
		return "failed";
	if (row_int(tally, "moving"))
		return "running";
	return done < total ? "incomplete" : "done";
}

static bool progress(struct call *c, struct err *e)
{
	const struct upgrade_params *p = c->params;
	const struct row *own = controller_upgrade_get(c->tx);
	const char *message = "restarting the controller";
	const char *outcome = "running";

	if (!row_is(own, "version", p->version)) {
		outcome = assess_model(c, p->version, &message);
	} else if (row_text(own, "error")) {
		outcome = "failed";
		message = arena_printf(c->arena, "the controller stays at %s: %s",
				       controller_version(c->tx), row_text(own, "error"));
	}

	bool running = str_eq(outcome, "running");
	if (running && str_eq(message, p->seen) && !c->out_of_time)
		return err_set(e, ERR_WAIT, "waiting for the upgrade");
	json_put_text(c->result, "outcome", outcome);
	json_put_text(c->result, "message", message);
	if (!running || c->out_of_time)
		list_laggards(c);
	return true;
}

static bool conclude(struct call *c, UNUSED struct err *e)
{
	const struct upgrade_params *p = c->params;

	agent_binary_conclude(c->tx, p->version);
	return true;
}

static bool abort_upgrade(struct call *c, struct err *e)
{
	if (!model_upgrade_abort(c->tx, c->model, e))
		return false;
	json_put_text(c->result, "version",
		      row_text(model_get(c->tx, call_model_id(c)), "agent_version"));
	return true;
}

/* ModelUpgrader */

/* clang-format off */
STATIC_DOCUMENT(juju_params,
	("model-tag", TEXT, model_tag, REQUIRED),
	("target-version", TEXT, version),
	("agent-stream", TEXT, stream, UNBUILT));
/* clang-format on */

static bool juju_upgrade_model(struct call *c, struct err *e)
{
	const struct juju_params *sent = c->params;
	struct upgrade_params p = { .version = sent->version };
	const struct row *model = access_find_model(c, sent->model_tag, MODEL_ACCESS_ADMIN, e);

	if (!model)
		return false;
	p.controller = row_int(model, "is_controller");
	if (str_eq(p.version, "0.0.0")) /* Go's way to name none */
		p.version = NULL;

	const char *version = choose_version(c, &p, e);
	if (!version)
		return false;
	/* Juju's command takes this for success. */
	if (row_is(model, "agent_version", version) && !p.version) {
		err_set(e, ERR_ALREADY_EXISTS, "no upgrades available already exists");
		json_put_text(c->result, "chosen-version", "0.0.0");
		json_put(c->result, "error", error_to_json(e));
		return true;
	}
	if (!start_on(c, model, &p, e))
		return false;
	json_put_text(c->result, "chosen-version", json_get_text(c->result, "version"));
	return true;
}

static bool juju_abort(struct call *c, struct err *e)
{
	const struct juju_params *p = c->params;
	const struct row *model = access_find_model(c, p->model_tag, MODEL_ACCESS_ADMIN, e);

	/* --reset-previous-upgrade asks for this whether or not there is one. */
	return model && (model_upgrade_abort(c->tx, model, e) || e->code == ERR_NOT_FOUND);
}

/* Agents */

static bool upgraded(struct call *c, UNUSED struct err *e)
{
	const struct upgrade_success *p = c->params;

	machine_called_in(c->tx, c->machine, p->version, NULL);
	return true;
}

static bool upgrade_failed(struct call *c, UNUSED struct err *e)
{
	const struct upgrade_failure *p = c->params;

	machine_upgrade_failed(c->tx, c->machine, p->attempt, p->error, p->undone);
	return true;
}

const struct method upgrade_methods[] = {
	{ "Upgrades", "Start", ACCESS_ADMIN, start, PARAMS_OF(upgrade_params) },
	{ "Upgrades", "Progress", ACCESS_READ, progress, PARAMS_OF(upgrade_params),
	  .patient = true },
	{ "Upgrades", "Conclude", ACCESS_SUPERUSER, conclude, PARAMS_OF(upgrade_params) },
	{ "Upgrades", "Abort", ACCESS_ADMIN, abort_upgrade },
	{ "ModelUpgrader", "UpgradeModel", ACCESS_USER, juju_upgrade_model,
	  PARAMS_OF(juju_params) },
	{ "ModelUpgrader", "AbortModelUpgrade", ACCESS_USER, juju_abort, PARAMS_OF(juju_params) },
	{ "Agent", "Upgraded", ACCESS_AGENT, upgraded, PARAMS_OF(upgrade_success) },
	{ "Agent", "UpgradeFailed", ACCESS_AGENT, upgrade_failed, PARAMS_OF(upgrade_failure) },
	{ 0 },
};
