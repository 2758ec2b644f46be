#include "model/core/model_config.h"

#include "base/clock.h"
#include "base/suggest.h"
#include "model/core/model.h"
#include "model/core/model_defaults.h"
#include "model/machine/capability.h"
#include "model/network/egress.h"
#include "model/network/space.h"
#include "spec/os_base.h"
#include "spec/settings/controller_keys.h"
#include "spec/settings/model_keys.h"

/* Keys that show a column of the model's row, and cannot be set. */
static const struct {
	const char *name;
	const char *column;
} row_keys[] = {
	{ "name", "name" },
	{ "uuid", "uuid" },
	{ "type", "cloud_type" },
	{ "agent-version", "agent_version" },
};

static const char *column_of(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(row_keys); i++)
		if (str_eq(row_keys[i].name, name))
			return row_keys[i].column;
	return NULL;
}

static void put_row_keys(json_t *config, const struct row *model)
{
	for (size_t i = 0; i < COUNT_OF(row_keys); i++)
		json_put_text(config, row_keys[i].name, row_text(model, row_keys[i].column));
}

json_t *model_config_built_in(struct arena *a, const struct cloud_type *type)
{
	json_t *config = json_keep(a, json_object());

	/* Juju lists an empty set of pairs as text here, and as a map on a model. */
	for (const struct setting *key = model_keys; key->name; key++)
		json_put(config, key->name,
			 key->type == SETTING_PAIRS ? json_string(key->fallback)
						    : setting_default(key));
	json_object_update(config, model_defaults_of_type(a, type));
	return config;
}

static void series_to_base(json_t *config)
{
	const char *base = base_from_series(json_get_or(config, DEFAULT_SERIES_KEY, ""));

	if (base && str_empty(json_get_text(config, DEFAULT_BASE_KEY)))
		json_put(config, DEFAULT_BASE_KEY, json_sprintf("%s/stable", base));
	json_object_del(config, DEFAULT_SERIES_KEY);
}

void model_config_modernise(struct arena *a, json_t *config)
{
	struct err kept_as_it_is;

	series_to_base(config);
	JSON_EACH_KEY (name, value, config) {
		const struct setting *key = setting_find(model_keys, name);

		if (key && key->type != SETTING_TEXT)
			json_put(config, name, setting_coerce(a, key, value, &kept_as_it_is));
	}
}

static json_t *own_config(struct arena *a, const struct row *model)
{
	json_t *config = row_json(a, model, "config");

	model_config_modernise(a, config);
	return config;
}

/* Without its risk, as every other base is held. */
static const char *plain_base(struct arena *a, const char *base)
{
	struct err checked_when_set;

	return str_empty(base) ? "" : str_or(base_parse(a, base, &checked_when_set), "");
}

/* With `unbuilt_too`, everything that the model shows, but for the default series. */
static json_t *whole_config(struct arena *a, const struct row *model, bool unbuilt_too)
{
	json_t *config = own_config(a, model);

	for (const struct setting *key = model_keys; key->name; key++)
		if ((unbuilt_too || !key->unbuilt) && !json_object_get(config, key->name))
			json_put(config, key->name, setting_default(key));
	put_row_keys(config, model);
	return config;
}

json_t *model_config(struct txn *tx, const struct row *model)
{
	json_t *config = whole_config(tx->arena, model, false);

	json_put_text(config, DEFAULT_BASE_KEY,
		      plain_base(tx->arena, json_get_text(config, DEFAULT_BASE_KEY)));
	return config;
}

json_t *model_config_for_agents(struct txn *tx, const struct row *model)
{
	json_t *own = row_json(tx->arena, model, "config");
	json_t *config = json_keep(tx->arena, json_object());

	for (const struct setting *key = model_keys; key->name; key++)
		if (key->for_agents)
			json_put(config, key->name,
				 json_incref(json_object_get(own, key->name))
					 ?: setting_default(key));
	json_put_text(config, EGRESS_SUBNETS_KEY,
		      egress_usable(tx->arena, json_get_text(own, EGRESS_SUBNETS_KEY)));
	return config;
}

const char *model_setting(struct txn *tx, int64_t model_id, const char *name)
{
	/* Only the keys needed: this runs for each machine or unit, and the rest may be large. */
	const struct row *model = sql_row(
		tx,
		"SELECT json_object(?2, config -> printf('$.\"%s\"', ?2),"
		"  ?3, config -> printf('$.\"%s\"', ?3)) AS config FROM model WHERE id = ?1",
		model_id, name, DEFAULT_SERIES_KEY);
	json_t *own = row_json(tx->arena, model, "config");

	series_to_base(own);

	const char *text = json_get_text(own, name) ?: setting_find(model_keys, name)->fallback;
	return str_eq(name, DEFAULT_BASE_KEY) ? plain_base(tx->arena, text) : text;
}

int64_t model_setting_cutoff(struct txn *tx, int64_t model_id, const char *name)
{
	int64_t age = 0;
	struct err no_limit;

	return duration_parse(model_setting(tx, model_id, name), &age, &no_limit) && age > 0
		       ? tx->now - age
		       : 0;
}

static void put_sourced(json_t *config, const char *name, json_t *value, const char *source)
{
	json_put(config, name, json_pack("{s:O, s:s}", "value", value, "source", source));
}

json_t *model_config_with_sources(struct txn *tx, const struct row *model)
{
	struct arena *a = tx->arena;
	int64_t cloud_id = row_int(model, "cloud_id");
	const char *region = row_text(model, "region");
	const json_t *values = whole_config(a, model, true);
	json_t *config = json_keep(a, json_object());
	const struct {
		const char *source;
		const json_t *values;
	} levels[] = {
		{ "default", model_config_built_in(a, model_cloud_type(model)) },
		{ "controller", model_defaults_at(tx, cloud_id, "") },
		{ "region", str_empty(region) ? NULL : model_defaults_at(tx, cloud_id, region) },
	};

	/* As in Juju, a value that equals a default is said to come from there. */
	JSON_EACH_KEY (name, value, values) {
		const char *source = "model";

		for (size_t i = 0; i < COUNT_OF(levels); i++)
			if (json_equal(value, json_object_get(levels[i].values, name)))
				source = levels[i].source;
		put_sourced(config, name, value, source);
	}

	const char *series = base_to_series(plain_base(a, json_get_text(values, DEFAULT_BASE_KEY)));
	put_sourced(config, DEFAULT_SERIES_KEY, json_keep(a, json_from_text(series)),
		    series ? json_get_text(json_object_get(config, DEFAULT_BASE_KEY), "source")
			   : "default");
	return config;
}

static bool check_belongs(const char *name, struct err *e)
{
	if (column_of(name))
		return err_set(e, ERR_REFUSED, "%s cannot be changed", name);
	if (str_eq(name, "admin-secret") || str_eq(name, "ca-private-key"))
		return err_set(e, ERR_REFUSED, "%s should never be written to the state", name);
	return !setting_find(controller_keys, name) ||
	       err_set(e, ERR_REFUSED, "cannot set controller attribute \"%s\" on a model", name);
}

static bool check_one(struct arena *a, const char *name, json_t *value, json_t *checked,
		      json_t *warnings, struct err *e)
{
	const struct setting *key = setting_find(model_keys, name);

	if (!key) {
		if (!check_belongs(name, e))
			return false;
		json_push(warnings,
			  json_sprintf("key \"%s\" is not defined in the current model"
				       " configuration: possible misspelling%s",
				       name, suggest_hint(a, name, setting_names(a, model_keys))));
		json_object_set(checked, name, value);
		return true;
	}

	const json_t *typed = json_put(checked, name, setting_coerce(a, key, value, e));
	if (!typed && !(key->lenient && json_is_string(value)))
		return false;
	if (!typed)
		json_object_set(checked, name, value);
	if (!typed || !setting_check_built(a, key, typed, e))
		json_push(warnings, setting_kept_warning(e));
	return true;
}

json_t *model_config_check(struct arena *a, const json_t *values, json_t *warnings, struct err *e)
{
	json_t *checked = json_keep(a, json_object());

	JSON_EACH_KEY (name, value, values)
		if (!json_is_null(value) && !check_one(a, name, value, checked, warnings, e))
			return NULL;

	const char *series = json_get_text(checked, DEFAULT_SERIES_KEY);
	const char *base = json_get_text(checked, DEFAULT_BASE_KEY);
	if (!str_empty(series) && base && !str_eq(base_from_series(series), plain_base(a, base)))
		return err_null(e, ERR_REFUSED, "cannot set both default-series and default-base");
	if (series && !base)
		json_put_text(checked, DEFAULT_BASE_KEY, "");
	series_to_base(checked);
	return checked;
}

const char *model_config_text(struct arena *a, const json_t *config, const char *before,
			      struct err *e)
{
	const char *text = json_canonical(a, config);

	/* An earlier release allowed more. */
	if (strlen(text) <= MODEL_CONFIG_MAX || strlen(text) <= strlen(str_or(before, "")))
		return text;
	return err_null(e, ERR_LIMIT, "a model's config is limited to %zu KiB",
			MODEL_CONFIG_MAX / KIB);
}

/* `values` are checked, and about to replace those of `before`. */
static void consider_machines(struct txn *tx, const struct row *model, const json_t *before,
			      const json_t *values, json_t *warnings)
{
	for (const struct setting *key = model_keys; key->name; key++) {
		const json_t *fallback = json_keep(tx->arena, setting_default(key));
		const json_t *value = json_object_get(values, key->name) ?: fallback;

		if (json_equal(value, json_object_get(before, key->name) ?: fallback))
			continue;
		if (key->on_machine)
			capability_note_missed(tx, row_id(model), CAPABILITY_MACHINE_SETTINGS);
		if (key->needs_system && model_shares_host(model) && !json_equal(value, fallback))
			json_push(
				warnings,
				json_sprintf("%s has no effect on this cloud's machines, which use"
					     " the host's system; those of the cloud \"%s\" have"
					     " their own",
					     key->name, model_cloud_type(model)->systemd_cloud));
	}
}

static bool save(struct txn *tx, const struct row *model, json_t *config, const json_t *changes,
		 json_t *warnings, struct err *e)
{
	const char *egress = model_setting(tx, row_id(model), EGRESS_SUBNETS_KEY);
	json_t *checked = model_config_check(tx->arena, changes, warnings, e);

	if (!checked)
		return false;
	json_object_update(config, checked);

	const char *text = model_config_text(tx->arena, config, row_text(model, "config"), e);
	if (!text)
		return false;
	consider_machines(tx, model, own_config(tx->arena, model), config, warnings);
	sql_exec(tx, "UPDATE model SET config = ? WHERE id = ?", text, row_id(model));
	egress_replace(tx, row_id(model), egress, json_get_or(config, EGRESS_SUBNETS_KEY, ""));
	return true;
}

/* Whether the value only repeats one that this release could not set. */
static bool is_echo(const json_t *current, const char *name, const json_t *value)
{
	return (column_of(name) || setting_find(controller_keys, name)) &&
	       json_equal(value, json_object_get(current, name));
}

bool model_config_begin(struct txn *tx, const struct row *model, const json_t *values,
			json_t *warnings, struct err *e)
{
	struct arena *a = tx->arena;
	json_t *config = model_defaults_for(tx, model);
	json_t *changes = json_keep(a, json_object());
	json_t *own = json_keep(a, json_object());

	put_row_keys(own, model);
	JSON_EACH_KEY (name, value, values)
		if (!is_echo(own, name, value))
			json_object_set(changes, name, value);

	/* A cloud's defaults are not checked when it is added, so a bad one is only left out. */
	json_t *inherited = json_keep(a, json_object());
	JSON_EACH_KEY (name, value, config)
		if (!json_object_get(changes, name) &&
		    !check_one(a, name, value, inherited, warnings, e))
			json_push(warnings, json_sprintf("a default is left out: %s", e->msg));
	return save(tx, model, inherited, changes, warnings, e);
}

static bool check_changeable(struct arena *a, const json_t *current, const char *name,
			     const json_t *value, struct err *e)
{
	const struct setting *key = setting_find(model_keys, name);
	const json_t *old = json_object_get(current, name);

	if (!(key ? key->fixed : column_of(name) != NULL) || json_equal(old, value))
		return true;
	if (key && !json_is_null(value) && !json_keep(a, setting_coerce(a, key, value, e)))
		return false;
	if (json_is_null(value) || str_eq(name, "agent-version"))
		return err_set(e, ERR_REFUSED, "%s cannot be changed", name);
	return err_set(e, ERR_REFUSED, "cannot change %s from %s to %s", name, json_text(a, old),
		       json_text(a, value));
}

bool model_config_set(struct txn *tx, const struct row *model, const json_t *values,
		      json_t *warnings, struct err *e)
{
	struct arena *a = tx->arena;
	json_t *config = own_config(a, model);
	json_t *changes = json_keep(a, json_object());
	const json_t *current = whole_config(a, model, true);
	const json_t *inherited = model_defaults_for(tx, model);

	JSON_EACH_KEY (given, value, values) {
		bool resets = json_is_null(value);
		const char *name =
			resets && str_eq(given, DEFAULT_SERIES_KEY) ? DEFAULT_BASE_KEY : given;

		if (resets) {
			json_object_del(config, name);
			value = json_object_get(inherited, name) ?: value;
		}
		if (!check_changeable(a, current, name, value, e))
			return false;
		/* The output of model-config can be fed back, fixed keys and all. */
		if (!is_echo(current, name, value))
			json_object_set(changes, name, value);
	}

	const char *space = json_get_text(changes, DEFAULT_SPACE_KEY);
	if (!str_empty(space) && !str_eq(space, json_get_text(current, DEFAULT_SPACE_KEY)) &&
	    !space_find(tx, row_id(model), space, e))
		return false;
	return save(tx, model, config, changes, warnings, e);
}
