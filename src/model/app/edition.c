#include "model/app/edition.h"

#include "model/app/charm.h"
#include "model/app/resource.h"
#include "spec/charm/config.h"

/* Juju sets it like an option, though no charm declares it. */
#define TRUST "trust"
#define CONFIG_YAML_VALUES_MAX 20000

const struct row *edition_get(struct txn *tx, int64_t id)
{
	return sql_row(tx,
		       "SELECT id, model_id, application_id, number, charm_id, channel, trust,"
		       "  undone, author, created, storage, bindings FROM edition WHERE id = ?",
		       id);
}

const struct row *edition_get_config(struct txn *tx, int64_t id)
{
	return sql_row(tx, "SELECT config FROM edition WHERE id = ?", id);
}

const struct row *charm_in_use(struct txn *tx, const struct row *unit_or_application)
{
	return charm_of(tx, edition_get(tx, row_int(unit_or_application, "edition_id")));
}

struct edition edition_with_config(struct txn *tx, int64_t id, json_t *config)
{
	const struct row *current = edition_get(tx, id);

	return (struct edition){
		.charm_id = row_int(current, "charm_id"),
		.channel = row_text(current, "channel"),
		.resources = edition_resources(tx, row_id(current)),
		.config = config,
		.storage = row_json(tx->arena, current, "storage"),
		.bindings = row_json(tx->arena, current, "bindings"),
		.trust = row_int(current, "trust"),
	};
}

struct edition edition_draft(struct txn *tx, const struct row *application, const char *author)
{
	int64_t id = row_int(application, "edition_id");
	struct edition draft = edition_with_config(
		tx, id, row_json(tx->arena, edition_get_config(tx, id), "config"));

	draft.author = author;
	return draft;
}

/* The charm's options, and trust. */
static json_t *settable_options(struct txn *tx, int64_t charm_id)
{
	json_t *options = charm_options(tx->arena, charm_get(tx, charm_id));

	if (!json_object_get(options, TRUST))
		json_put(options, TRUST, json_pack("{s:s, s:b}", "type", "boolean", "ours", true));
	return options;
}

static bool set_value(struct arena *a, struct edition *draft, const json_t *options,
		      const char *name, const json_t *sent, struct err *e)
{
	const json_t *option = json_object_get(options, name);
	bool resets = option && json_is_null(sent);
	json_t *value = resets ? NULL : config_coerce(a, options, name, sent, e);

	if (!resets && !value)
		return false;
	if (json_get_bool(option, "ours"))
		draft->trust = json_is_true(value);
	else if (resets)
		json_object_del(draft->config, name);
	else
		json_object_set(draft->config, name, value);
	return true;
}

static bool set_values(struct arena *a, struct edition *draft, const json_t *options,
		       const json_t *values, struct err *e)
{
	JSON_EACH_KEY (name, value, values)
		if (!set_value(a, draft, options, name, value, e))
			return false;
	return true;
}

bool edition_configure(struct txn *tx, struct edition *draft, const char *application,
		       const struct config_change *change, struct err *e)
{
	struct arena *a = tx->arena;
	json_t *options = settable_options(tx, draft->charm_id);

	if (!str_empty(change->yaml)) {
		struct yaml_input input = { "config", change->yaml, strlen(change->yaml),
					    .most_bytes = APPLICATION_CONFIG_MAX,
					    .most_values = CONFIG_YAML_VALUES_MAX };
		json_t *values = config_from_yaml(a, input, application, options, e);
		if (!values || !set_values(a, draft, options, values, e))
			return false;
	}
	if (!set_values(a, draft, options, change->values, e) ||
	    !set_values(a, draft, options, change->texts, e))
		return false;
	STRINGS_EACH (key, change->reset)
		if (!set_value(a, draft, options, key, json_null(), e))
			return false;
	return true;
}

static void prune(struct txn *tx, int64_t application_id, int64_t newest)
{
	sql_exec(tx,
		 "DELETE FROM edition WHERE application_id = ? AND number <= ?"
		 " AND NOT EXISTS (SELECT 1 FROM application WHERE edition_id = edition.id)"
		 " AND NOT EXISTS (SELECT 1 FROM unit WHERE edition_id = edition.id)",
		 application_id, newest - EDITION_HISTORY_LENGTH);
}

/* What an earlier release let grow past the limit may stay as large, and be rolled back to. */
static bool config_fits(struct txn *tx, int64_t application_id, const char *config)
{
	return strlen(config) <= APPLICATION_CONFIG_MAX ||
	       sql_int(tx,
		       "SELECT 1 FROM edition WHERE application_id = ?"
		       " AND length(CAST(config AS BLOB)) >= ? ORDER BY number DESC",
		       application_id, strlen(config));
}

bool edition_store(struct txn *tx, const struct row *application, const struct edition *draft,
		   int64_t *id, struct err *e)
{
	const struct row *current = edition_get(tx, row_int(application, "edition_id"));
	const char *config = json_canonical(tx->arena, draft->config);
	int64_t application_id = row_id(application);

	*id = row_id(current);
	if (!config_fits(tx, application_id, config))
		return err_set(e, ERR_LIMIT, "an application's config is limited to %zu MiB",
			       APPLICATION_CONFIG_MAX / MIB);
	if (sql_int(tx, "SELECT config = ? FROM edition WHERE id = ?", config, row_id(current)) &&
	    row_int(current, "charm_id") == draft->charm_id &&
	    row_int(current, "trust") == draft->trust &&
	    str_eq(row_text(current, "channel"), draft->channel) &&
	    json_equal(row_json(tx->arena, current, "storage"), draft->storage) &&
	    json_equal(row_json(tx->arena, current, "bindings"), draft->bindings) &&
	    json_equal(edition_resources(tx, row_id(current)), draft->resources))
		return true;

	int64_t number = 1 + sql_int(tx, "SELECT max(number) FROM edition WHERE application_id = ?",
				     application_id);
	*id = sql_insert(tx,
			 "INSERT INTO edition (model_id, application_id, number, charm_id,"
			 "  trust, author, created, config, channel, storage, bindings)"
			 " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
			 row_int(application, "model_id"), application_id, number, draft->charm_id,
			 draft->trust, draft->author, tx->now, config, draft->channel,
			 draft->storage, draft->bindings);
	JSON_EACH_KEY (name, resource, draft->resources)
		sql_exec(
			tx,
			"INSERT INTO edition_resource (model_id, edition_id, resource_id) VALUES (?, ?, ?)",
			row_int(application, "model_id"), *id, json_integer_value(resource));
	sql_exec(tx, "UPDATE charm SET used = 1 WHERE id = ? AND NOT used", draft->charm_id);
	prune(tx, application_id, number);
	return true;
}

void edition_move_all(struct txn *tx, int64_t application_id, int64_t id)
{
	sql_exec(tx, "UPDATE application SET edition_id = ? WHERE id = ?", id, application_id);
	sql_exec(tx,
		 "UPDATE unit SET edition_id = ?1 WHERE application_id = ?2 AND edition_id != ?1",
		 id, application_id);
}
