#include "model/model_config.h"

#include "base/clock.h"
#include "base/suggest.h"
#include "model/model.h"
#include "model/model_defaults.h"
#include "spec/logging_config.h"
#include "spec/os_base.h"
#include "spec/user_data.h"

enum key_type {
	KEY_TEXT,
	KEY_BOOL,
	KEY_INTERVAL,
	KEY_BASE,
	KEY_LOGGING,
	KEY_NETWORKING,
	KEY_USER_DATA,
};

struct key {
	const char *name;
	const char *fallback; /* as a user would type it */
	enum key_type type;
	bool for_agents;
};

#define NO_PROXY "127.0.0.1,localhost,::1"

static const struct key keys[] = {
	{ "agent-metadata-key", "" },
	{ "agent-metadata-url", "" },
	{ "agent-stream", "released" },
	{ "agent-upgrade-timeout", "40s", KEY_INTERVAL },
	{ "apt-ftp-proxy", "", .for_agents = true },
	{ "apt-http-proxy", "", .for_agents = true },
	{ "apt-https-proxy", "", .for_agents = true },
	{ "apt-mirror", "", .for_agents = true },
	{ "apt-no-proxy", "", .for_agents = true },
	{ "authorized-keys", "", .for_agents = true },
	{ "automatically-retry-hooks", "true", KEY_BOOL, .for_agents = true },
	{ "charmhub-url", "https://api.charmhub.io" },
	{ USER_DATA_KEY, "", KEY_USER_DATA },
	{ "container-image-metadata-url", "" },
	{ "container-networking-method", "provider", KEY_NETWORKING },
	{ "default-base", "", KEY_BASE },
	{ "disable-telemetry", "true", KEY_BOOL },
	{ "extra-info", "" },
	{ "ftp-proxy", "", .for_agents = true },
	{ "http-proxy", "", .for_agents = true },
	{ "https-proxy", "", .for_agents = true },
	{ "image-metadata-url", "" },
	{ "juju-ftp-proxy", "", .for_agents = true },
	{ "juju-http-proxy", "", .for_agents = true },
	{ "juju-https-proxy", "", .for_agents = true },
	{ "juju-no-proxy", NO_PROXY, .for_agents = true },
	{ "logging-config", "<root>=INFO", KEY_LOGGING, .for_agents = true },
	{ "lxd-image", "" },
	{ "maas-image", "" },
	{ "mode", "requires-prompts" },
	{ "max-unused-file-age", "1h", KEY_INTERVAL },
	{ "no-proxy", NO_PROXY, .for_agents = true },
	{ "storage-default-block-source", "" },
	{ "storage-default-filesystem-source", "" },
	{ "test-mode", "false", KEY_BOOL },
	{ "update-status-hook-interval", "5m", KEY_INTERVAL, .for_agents = true },
};

/* Keys that show a column of the model's row, and cannot be set. */
static const struct {
	const char *name;
	const char *column;
} fixed_keys[] = {
	{ "name", "name" },
	{ "uuid", "uuid" },
	{ "type", "cloud_type" },
	{ "agent-version", "agent_version" },
};

static const struct key *key_named(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(keys); i++)
		if (str_eq(keys[i].name, name))
			return &keys[i];
	return NULL;
}

static const char *fixed_column(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(fixed_keys); i++)
		if (str_eq(fixed_keys[i].name, name))
			return fixed_keys[i].column;
	return NULL;
}

static json_t *fallback_value(const struct key *key)
{
	if (key->type == KEY_BOOL)
		return json_boolean(str_eq(key->fallback, "true"));
	return json_string(key->fallback);
}

json_t *model_config_built_in(struct arena *a)
{
	json_t *config = json_keep(a, json_object());

	for (size_t i = 0; i < COUNT_OF(keys); i++)
		json_put(config, keys[i].name, fallback_value(&keys[i]));
	return config;
}

static void put_sourced(json_t *config, const char *name, json_t *value, const char *source)
{
	json_put(config, name, json_pack("{s:o, s:s}", "value", value, "source", source));
}

json_t *model_config_with_sources(struct txn *tx, const struct row *model)
{
	struct arena *a = tx->arena;
	json_t *config = json_keep(a, json_object());
	const json_t *of_cloud = model_defaults_at(tx, row_int(model, "cloud_id"), "");
	const json_t *inherited = model_defaults_for(tx, model);

	for (size_t i = 0; i < COUNT_OF(keys); i++)
		put_sourced(config, keys[i].name, fallback_value(&keys[i]), "default");
	JSON_EACH_KEY (name, value, row_json(a, model, "config")) {
		const char *source = "model";

		/* As in Juju, a value that equals a default is said to come from there. */
		if (json_equal(value, json_object_get(of_cloud, name)))
			source = "controller";
		else if (json_equal(value, json_object_get(inherited, name)))
			source = "region";
		put_sourced(config, name, json_incref(value), source);
	}
	for (size_t i = 0; i < COUNT_OF(fixed_keys); i++)
		put_sourced(config, fixed_keys[i].name,
			    json_from_text(row_text(model, fixed_keys[i].column)), "model");
	return config;
}

json_t *model_config(struct txn *tx, const struct row *model)
{
	json_t *config = model_config_built_in(tx->arena);

	json_object_update(config, row_json(tx->arena, model, "config"));
	for (size_t i = 0; i < COUNT_OF(fixed_keys); i++)
		json_put_text(config, fixed_keys[i].name, row_text(model, fixed_keys[i].column));
	return config;
}

json_t *model_config_for_agents(struct txn *tx, const struct row *model)
{
	json_t *own = row_json(tx->arena, model, "config");
	json_t *config = json_keep(tx->arena, json_object());

	for (const struct key *key = keys; key < keys + COUNT_OF(keys); key++) {
		if (!key->for_agents)
			continue;

		json_t *value = json_object_get(own, key->name);
		json_put(config, key->name, value ? json_incref(value) : fallback_value(key));
	}
	return config;
}

/* A new reference, or NULL. */
static json_t *coerce(struct arena *a, enum key_type type, const json_t *value, struct err *e)
{
	if (json_is_object(value) || json_is_array(value)) {
		err_set(e, ERR_NOT_VALID, "expected a single value");
		return NULL;
	}

	const char *text = json_is_string(value) ? json_string_value(value) : json_text(a, value);
	bool flag = false;
	int64_t interval = 0;
	struct user_data user_data;

	switch (type) {
	case KEY_TEXT:
		return json_string(text);
	case KEY_BOOL:
		if (str_to_bool(text, &flag))
			return json_boolean(flag);
		err_set(e, ERR_NOT_VALID, "expected true or false, got \"%s\"", text);
		return NULL;
	case KEY_INTERVAL:
		if (!duration_parse(text, &interval, e))
			return NULL;
		if (interval > 0)
			return json_string(text);
		err_set(e, ERR_NOT_VALID, "expected a positive duration, got \"%s\"", text);
		return NULL;
	case KEY_NETWORKING:
		if (str_empty(text) || str_eq(text, "provider") || str_eq(text, "local"))
			return json_string(text);
		err_set(e, ERR_NOT_VALID, "expected provider or local, got \"%s\"", text);
		return NULL;
	case KEY_USER_DATA:
		return user_data_parse(a, text, &user_data, e) ? json_string(text) : NULL;
	case KEY_LOGGING:
		return logging_config_check(text, e) ? json_string(text) : NULL;
	case KEY_BASE:
		return json_string(str_empty(text) ? text : base_parse(a, text, e));
	}
	abort();
}

static void warn_unknown(struct arena *a, const char *name, json_t *warnings)
{
	struct strings known = { 0 };

	for (size_t i = 0; i < COUNT_OF(keys); i++)
		strings_add(a, &known, keys[i].name);
	json_push(warnings,
		  json_sprintf("key \"%s\" is not defined in the current model configuration, so it"
			       " is kept but has no effect%s",
			       name, suggest_hint(a, name, known)));
}

static bool refuse_fixed(const char *name, struct err *e)
{
	return err_set(e, ERR_NOT_VALID, "\"%s\" cannot be changed with model-config", name);
}

json_t *model_config_check(struct arena *a, const json_t *values, json_t *warnings, struct err *e)
{
	json_t *checked = json_keep(a, json_object());

	JSON_EACH_KEY (name, value, values) {
		const struct key *key = key_named(name);

		if (fixed_column(name)) {
			refuse_fixed(name, e);
			return NULL;
		}
		if (json_is_null(value))
			continue;
		if (!key) {
			warn_unknown(a, name, warnings);
			json_object_set(checked, name, value);
		} else if (!json_put(checked, name, coerce(a, key->type, value, e))) {
			err_wrap(e, "%s", name);
			return NULL;
		}
	}
	return checked;
}

static bool save(struct txn *tx, const struct row *model, const json_t *config, struct err *e)
{
	const char *text = json_canonical(tx->arena, config);

	if (strlen(text) > MODEL_CONFIG_MAX)
		return err_set(e, ERR_LIMIT, "a model's config is limited to %zu MiB",
			       MODEL_CONFIG_MAX / MIB);
	sql_exec(tx, "UPDATE model SET config = ? WHERE id = ?", text, row_id(model));
	return true;
}

bool model_config_set(struct txn *tx, const struct row *model, const json_t *values,
		      json_t *warnings, struct err *e)
{
	json_t *config = row_json(tx->arena, model, "config");
	json_t *changes = json_keep(tx->arena, json_object());
	const json_t *inherited = model_defaults_for(tx, model);

	/* The output of model-config can be fed back, fixed keys and all. */
	JSON_EACH_KEY (name, value, values) {
		const char *column = fixed_column(name);

		if (json_is_null(value)) {
			json_object_del(config, name);
			value = json_object_get(inherited, name) ?: value;
		}
		if (!column || !row_is(model, column, json_string_value(value)))
			json_object_set(changes, name, value);
	}

	json_t *checked = model_config_check(tx->arena, changes, warnings, e);
	if (!checked)
		return false;
	json_object_update(config, checked);
	return save(tx, model, config, e);
}

bool model_config_reset(struct txn *tx, const struct row *model, struct strings names,
			struct err *e)
{
	json_t *values = json_keep(tx->arena, json_object());

	for (size_t i = 0; i < names.count; i++)
		json_put(values, names.items[i], json_null());
	return model_config_set(tx, model, values, json_keep(tx->arena, json_array()), e);
}
