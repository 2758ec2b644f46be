#include "model/core/model_defaults.h"

#include "cloud/cloud_spec.h"
#include "model/core/model.h"
#include "model/core/model_config.h"
#include "spec/settings/model_keys.h"

static json_t *stored(struct txn *tx, int64_t cloud_id, const char *region)
{
	const struct row *row =
		sql_row(tx, "SELECT config FROM model_default WHERE cloud_id = ? AND region = ?",
			cloud_id, region);

	return row ? row_json(tx->arena, row, "config") : json_keep(tx->arena, json_object());
}

json_t *model_defaults_at(struct txn *tx, int64_t cloud_id, const char *region)
{
	const struct row *cloud =
		sql_row(tx, "SELECT definition FROM cloud WHERE id = ?", cloud_id);
	const json_t *definition = row_json(tx->arena, cloud, "definition");
	json_t *config = stored(tx, cloud_id, region);

	json_object_update_missing(
		config,
		*region ? json_object_get(json_object_get(definition, "region-config"), region)
			: json_object_get(definition, "config"));
	model_config_modernise(tx->arena, config);
	return config;
}

/* Juju's, but that a local cloud's machines stay quick and need no network. */
json_t *model_defaults_of_type(struct arena *a, const struct cloud_type *type)
{
	json_t *config = json_keep(a, json_object());

	if (!type->is_local)
		json_put_bool(config, "enable-os-refresh-update", true);
	if (!type->is_local && !type->uses_existing_hosts)
		json_put_bool(config, "enable-os-upgrade", true);
	return config;
}

json_t *model_defaults_for(struct txn *tx, const struct row *model)
{
	int64_t cloud_id = row_int(model, "cloud_id");
	const char *region = row_text(model, "region");
	json_t *config = model_defaults_at(tx, cloud_id, "");

	if (!str_empty(region))
		json_object_update(config, model_defaults_at(tx, cloud_id, region));
	json_object_update_missing(config,
				   model_defaults_of_type(tx->arena, model_cloud_type(model)));
	return config;
}

bool model_defaults_set(struct txn *tx, const struct row *cloud, const char *region,
			const json_t *values, json_t *warnings, struct err *e)
{
	struct arena *a = tx->arena;

	if (*region && !cloud_choose_region(a, row_text(cloud, "name"),
					    row_json(a, cloud, "definition"), region, &region, e))
		return false;

	json_t *checked = model_config_check(a, values, warnings, e);
	json_t *config = stored(tx, row_id(cloud), region);
	if (!checked)
		return false;

	const char *before = json_canonical(a, config);
	JSON_EACH_KEY (name, value, values)
		json_object_del(config, name);
	if (json_object_get(values, DEFAULT_SERIES_KEY))
		json_object_del(config, DEFAULT_BASE_KEY);
	json_object_update(config, checked);

	const char *text = model_config_text(a, config, before, e);
	if (!text)
		return false;
	sql_exec(tx,
		 "INSERT INTO model_default (cloud_id, region, config) VALUES (?, ?, ?)"
		 " ON CONFLICT DO UPDATE SET config = excluded.config",
		 row_id(cloud), region, text);
	return true;
}
