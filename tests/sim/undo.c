#include "undo.h"

#include "base/buf.h"
#include "rollouts.h"
#include "spec/names.h"
#include "spec/storage.h"
#include "store/internal.h"
#include "user.h"

#define CHECK "undo"
#define PATIENCE (2 * MINUTE)
#define MOST_CROSSINGS 3
#define MOST_VARIANTS 3

/* Every other table with a model's rows is compared, so a new one needs no mention here. */
static const char *const histories[] = {
	"charm",           "resource",       "edition",        "edition_resource",
	"rollout",         "status",         "status_history", "sequence",
	"relation_record", "hook_commit",    "task",           "task_log",
	"operation",       "cloud_resource", "instance",       "controller_node",
	"address",         "network_device",
};
/* Hooks write these, and going back does not restore what hooks wrote. */
static const char *const data_prefixes[] = { "secret", "log_", "open_port" };
/* What faults move, what a rollback makes anew, and again what hooks write. */
static const char *const progress[] = {
	"id",
	"edition_id",
	"force_charm",
	"resolved_serial",
	"since",
	"leader_id",
	"term",
	"vacant_until",
	"deposed_machine_id",
	"successor_id",
	"data",
	"version",
	"leader_settings",
	"leader_settings_version",
	"workload_version",
	"address",
	"public_address",
};

static const char current_editions[] =
	"SELECT a.name, charm_id, channel, trust, config, storage, bindings,"
	"  (SELECT group_concat(resource_id) FROM edition_resource WHERE edition_id = r.id)"
	" FROM application a JOIN edition r ON r.id = a.edition_id WHERE a.model_id = ?";

static bool is_compared(const struct table *table)
{
	for (size_t i = 0; i < COUNT_OF(data_prefixes); i++)
		if (str_after(table->name, data_prefixes[i]))
			return false;
	return strings_contain(table->columns, "model_id") &&
	       str_index(histories, COUNT_OF(histories), table->name) < 0;
}

static void add_lines(struct arena *a, struct strings *lines, const char *table, struct rows rows)
{
	ROWS_EACH (row, rows) {
		SCOPED(buf_free) struct buf line = { 0 };

		buf_puts(&line, table);
		for (size_t i = 0; i < row->columns->count; i++) {
			const char *column = row->columns->items[i];
			const struct sql_value *value = &row->values[i];

			if (str_index(progress, COUNT_OF(progress), column) >= 0)
				continue;
			if (value->type == SQL_TEXT)
				buf_printf(&line, " %s=%s", column, value->text);
			else if (value->type == SQL_INTEGER)
				buf_printf(&line, " %s=%lld", column, (long long)value->integer);
		}
		strings_add(a, lines, buf_finish(&line, a));
	}
}

static struct strings model_rows(struct sim *sim, struct arena *a)
{
	/* Statements are cached by address, so these last as long as the process. */
	static struct arena lasting;
	static struct strings queries;
	const struct store *store = sim->store;
	int64_t model_id = row_id(model_current(sim, a));
	struct strings lines = { 0 };

	for (size_t i = 0; i < store->table_count; i++) {
		const struct table *table = &store->tables[i];

		if (i == queries.count)
			strings_add(&lasting, &queries,
				    arena_printf(&lasting,
						 "SELECT * FROM \"%s\" WHERE model_id = ?",
						 table->name));
		if (is_compared(table))
			add_lines(a, &lines, table->name,
				  QUERY(sim, a, queries.items[i], model_id));
	}
	add_lines(a, &lines, "edition", QUERY(sim, a, current_editions, model_id));
	strings_sort(lines);
	return lines;
}

/* Commands */

struct trial {
	struct sim *sim;
	struct arena *a;
	struct undoing *undoing;
	const struct row *application; /* as it was */
	const char *name;
	int gained, differing; /* variants */
};

/* Takes the params. */
static bool call(const struct trial *c, const char *method, json_t *params)
{
	struct answer answer =
		client_call(c->sim, c->a, method, with_timeout(json_keep(c->a, params), PATIENCE));
	return !answer.lost && !answer.error.code;
}

static const char *some_unit(const struct trial *c)
{
	struct rows units = QUERY(
		c->sim, c->a, "SELECT name FROM unit WHERE application_id = ? AND life = 'alive'",
		row_id(c->application));

	return units.count
		       ? tag_format(c->a, TAG_UNIT,
				    row_text(units.items[dice_below(&c->sim->dice, units.count)],
					     "name"))
		       : "";
}

/* These use what only the new charm has, so they must go with it. */

static void expose_new_endpoint(const struct trial *c)
{
	if (c->gained & VARIANT_MORE_ENDPOINTS &&
	    !strstr(row_text(c->application, "exposed"), EXTRA_ENDPOINT))
		call(c, "Application.Expose",
		     json_pack("{ss s{s{}}}", "application", c->name, "exposed-endpoints",
			       EXTRA_ENDPOINT));
}

static void relate_new_endpoint(const struct trial *c)
{
	if (c->gained & VARIANT_MORE_ENDPOINTS)
		call(c, "Application.AddRelation",
		     json_pack("{s[ss]}", "endpoints", "proxy",
			       arena_printf(c->a, "%s:" EXTRA_ENDPOINT, c->name)));
}

static void add_new_storage(const struct trial *c)
{
	if (c->gained & VARIANT_OPTIONAL_STORE)
		call(c, "Storage.AddToUnit",
		     json_pack("{s[{ss ss}]}", "storages", "unit", some_unit(c), "name",
			       OPTIONAL_STORE));
}

/* These are changes of their own, which stay. */

static void scale(const struct trial *c)
{
	c->undoing->exact = false;
	if (dice_one_in(&c->sim->dice, 2))
		call(c, "Application.AddUnits",
		     json_pack("{ss si}", "application", c->name, "num-units", 1));
	else
		call(c, "Application.DestroyUnit",
		     json_pack("{s[{ss}]}", "units", "unit-tag", some_unit(c)));
}

static void steer(const struct trial *c)
{
	user_steer(c->sim, c->a);
}

static void (*const crossings[])(const struct trial *) = {
	expose_new_endpoint,
	relate_new_endpoint,
	add_new_storage,
	add_new_storage,
	steer,
	steer,
	scale,
};

static bool refresh(const struct trial *c, bool rolling)
{
	struct sim *sim = c->sim;
	json_t *params = json_pack("{ss}", "application", c->name);
	struct edition edition = {
		.broken = rolling && dice_one_in(&sim->dice, 2),
		.variants = c->differing,
		.has_resource = dice_one_in(&sim->dice, 2),
	};

	rollout_put_charm(sim, c->a, params, c->application, edition);
	if (edition.has_resource)
		json_put_text(json_child_object(params, "resource-ids"), SIM_RESOURCE,
			      client_upload_resource(sim, c->a, c->name));
	if (c->gained & VARIANT_OPTIONAL_STORE && dice_one_in(&sim->dice, 2))
		json_put(params, "storage-constraints",
			 json_pack("{ss}", OPTIONAL_STORE, "tmpfs,1,5M"));
	if (rolling)
		rollout_put_pace(sim, c->a, c->application, params);
	return call(c, "Application.SetCharm", params);
}

/* A rollout that completed first needs a rollback too. */
static void go_back(const struct trial *c)
{
	struct sim *sim = c->sim;
	json_t *params =
		json_pack("{ss sI sb}", "application", c->name, "revision",
			  (json_int_t)row_int(c->application, "number"), "force-units", true);

	call(c, "Geas.AbortRollout", json_pack("{ss}", "application", c->name));
	if (QUERY(sim, c->a, "SELECT 1 FROM application WHERE id = ? AND edition_id = ?",
		  row_id(c->application), row_int(c->application, "edition_id"))
		    .count) {
		json_decref(params);
		return;
	}
	sim->swapped = c->undoing->kept = true;
	/* A peer relation that has gone is made anew, and a unit that is short of storage gets it.
	 */
	if (!call(c, "Geas.Rollback", params) || c->differing & VARIANT_RINGED ||
	    (c->differing & ~c->gained &
	     (VARIANT_MORE_DATA | VARIANT_REQUIRED_STORE | VARIANT_OPTIONAL_STORE)))
		c->undoing->exact = false;
}

static void remove_kept_storage(struct sim *sim, struct arena *a)
{
	ROWS_EACH (
		storage,
		QUERY(sim, a, "SELECT name FROM storage WHERE former_unit_id AND life = 'alive'"))
		client_call(
			sim, a, "Storage.Remove",
			json_keep(a, json_pack("{s[{ss sb}]}", "storage", "tag",
					       storage_tag(a, "storage", row_text(storage, "name")),
					       "destroy-storage", true)));
	user_settle(sim, HOUR);
}

struct undoing user_change_and_go_back(struct sim *sim, struct arena *a)
{
	struct undoing undoing = { 0 };
	const struct row *application =
		model_current(sim, a) ? rollout_pick_application(sim, a, 1) : NULL;
	if (!application)
		return undoing;

	struct trial c = { sim, a, &undoing, application, row_text(application, "name") };
	for (int picks = 0; picks < MOST_VARIANTS; picks++)
		c.differing |= 1 << dice_below(&sim->dice, VARIANT_KINDS);
	c.gained = c.differing & ~(int)row_int(application, "variants");
	user_unblock(sim);
	remove_kept_storage(sim, a);
	/* A unit that force had left short of its minimum keeps what fills that. */
	undoing = (struct undoing){ model_rows(sim, a),
				    .exact = !(sim->forced && c.gained & VARIANT_MORE_DATA) };

	sim->calm = sim->kept_storage = false;
	refresh(&c, !dice_one_in(&sim->dice, 4));
	for (int64_t left = dice_below(&sim->dice, MOST_CROSSINGS + 1); left > 0; left--) {
		sim_run(sim, NULL, sim_delay(sim, DELAY_TYPING));
		DICE_PICK(&sim->dice, crossings)(&c);
	}
	if (dice_one_in(&sim->dice, 2))
		user_settle(sim, PATIENCE);
	go_back(&c);
	user_settle(sim, PATIENCE);
	return undoing;
}

/* Checks */

void check_undone(struct sim *sim, struct arena *a, const struct undoing *undoing)
{
	if (!undoing->exact || sim->violated)
		return;
	if (undoing->kept || sim->kept_storage)
		remove_kept_storage(sim, a);

	struct strings after = model_rows(sim, a);
	const char *extra = first_extra(after, undoing->before);
	const char *missing = first_extra(undoing->before, after);
	if (extra || missing)
		violation(sim, CHECK, "after going back, the model has [%s] in place of [%s]",
			  str_or(extra, ""), str_or(missing, ""));
	sim->tally->undoings++;
}

void check_parts_follow_charms(struct sim *sim, struct arena *a)
{
	static const char strays[] =
		"WITH app AS (SELECT a.id, a.name, document FROM application a"
		"  JOIN edition r ON r.id = a.edition_id JOIN charm c ON c.id = r.charm_id)"
		" SELECT app.name, part FROM app JOIN ("
		"  SELECT application_id, store AS part, 'storage' AS section FROM storage_directive"
		"  UNION SELECT application_id, store, 'storage' FROM storage_attachment a"
		"   JOIN unit ON unit.id = unit_id JOIN storage ON storage.id = storage_id"
		"  UNION SELECT application_id, name,"
		"   CASE role WHEN 'peer' THEN 'peers' WHEN 'provider' THEN 'provides' ELSE 'requires' END"
		"   FROM endpoint WHERE name != 'juju-info'"
		" ) ON application_id = app.id"
		" WHERE json_type(document, format('$.meta.%s.%s', section, part)) IS NULL";

	ROWS_EACH (stray, QUERY(sim, a, strays))
		violation(sim, CHECK, "%s has %s, which its charm lacks", row_text(stray, "name"),
			  row_text(stray, "part"));
}
