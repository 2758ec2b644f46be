#include "model/storage/pool.h"

#include "model/core/model.h"
#include "model/core/model_config.h"
#include "spec/storage.h"

bool provider_is_persistent(const char *provider)
{
	return cloud_type_get(provider)->pools != NULL;
}

static void add_built_in(struct arena *a, struct storage_pools *pools, const char *provider,
			 const struct cloud_pool *declared)
{
	struct storage_pool pool = { declared->name, provider, json_keep(a, json_object()) };
	const char *key, *value;

	STRINGS_EACH (pair, strings_split(a, declared->attributes, " "))
		if (str_cut(a, pair, '=', &key, &value))
			json_put_text(pool.attributes, key, value);
	ARENA_PUSH(a, pools->items, pools->count, pool);
}

static int compare_names(const void *one, const void *other)
{
	return strcmp(((const struct storage_pool *)one)->name,
		      ((const struct storage_pool *)other)->name);
}

struct storage_pools storage_pools_list(struct txn *tx, const struct row *model)
{
	struct arena *a = tx->arena;
	const struct cloud_type *cloud = model_cloud_type(model);
	struct storage_pools pools = { 0 };

	/* An agent makes these on its own machine. */
	STRINGS_EACH (provider, STRINGS_OF(PROVIDER_LOOP, PROVIDER_ROOTFS, PROVIDER_TMPFS))
		add_built_in(a, &pools, provider, &(struct cloud_pool){ provider, "" });
	for (const struct cloud_pool *pool = cloud->pools; pool && pool->name; pool++)
		add_built_in(a, &pools, cloud->name, pool);
	qsort(pools.items, pools.count, sizeof *pools.items, compare_names);
	SQL_EACH (row, tx, "SELECT * FROM storage_pool WHERE model_id = ? ORDER BY name",
		  row_id(model))
		ARENA_PUSH(a, pools.items, pools.count,
			   (struct storage_pool){ row_text(row, "name"), row_text(row, "provider"),
						  row_json(a, row, "attributes") });
	return pools;
}

static bool find(struct txn *tx, const struct row *model, const char *name,
		 struct storage_pool *pool, struct err *e)
{
	struct storage_pools pools = storage_pools_list(tx, model);
	struct strings names = { 0 };

	for (size_t i = 0; i < pools.count; i++) {
		*pool = pools.items[i];
		if (str_eq(pool->name, name))
			return true;
		strings_add(tx->arena, &names, pool->name);
	}
	return err_set(e, ERR_NOT_FOUND, "pool \"%s\" not found; this model has %s", name,
		       strings_join(tx->arena, names, ", "));
}

bool storage_pool_choose(struct txn *tx, const struct row *model, const char *name,
			 const char *kind, struct storage_pool *pool, struct err *e)
{
	bool block = str_eq(kind, STORAGE_BLOCK);

	if (!name)
		name = model_setting(tx, row_id(model),
				     arena_printf(tx->arena, "storage-default-%s-source", kind));
	if (!find(tx, model, str_or(name, block ? PROVIDER_LOOP : PROVIDER_ROOTFS), pool, e))
		return false;
	return !block || str_eq(pool->provider, PROVIDER_LOOP) ||
	       err_set(e, ERR_NOT_SUPPORTED, "\"%s\" provider does not support \"block\" storage",
		       pool->provider);
}

bool storage_provider_check(struct txn *tx, const struct row *model, const char *provider,
			    struct err *e)
{
	struct storage_pool own;

	return (find(tx, model, provider, &own, e) && str_eq(own.provider, own.name)) ||
	       err_set(e, ERR_NOT_FOUND, "storage provider \"%s\" not found", provider);
}

static bool check_settings(struct txn *tx, const struct row *model, struct storage_pool pool,
			   struct err *e)
{
	const struct cloud_type *cloud = cloud_type_get(pool.provider);

	/* As in Juju, a machine's providers keep whatever they are given, and need none of it. */
	return storage_provider_check(tx, model, str_or(pool.provider, ""), e) &&
	       (!cloud->check_pool || cloud->check_pool(pool.attributes, e));
}

static json_t *attributes_of(struct txn *tx, struct storage_pool pool)
{
	return pool.attributes ? pool.attributes : json_keep(tx->arena, json_object());
}

bool storage_pool_create(struct txn *tx, const struct row *model, struct storage_pool pool,
			 struct err *e)
{
	struct storage_pool namesake;

	if (!pool_name_valid(pool.name))
		return err_set(
			e, ERR_NOT_VALID,
			"pool name \"%s\" not valid; use letters, digits and hyphens, a letter"
			" first",
			pool.name);
	if (find(tx, model, pool.name, &namesake, e))
		return err_set(
			e, ERR_REFUSED,
			"creating pool \"%s\": cannot overwrite existing settings; use update-storage-pool",
			pool.name);
	if (!check_settings(tx, model, pool, e))
		return false;
	sql_exec(
		tx,
		"INSERT INTO storage_pool (model_id, name, provider, attributes) VALUES (?, ?, ?, ?)",
		row_id(model), pool.name, pool.provider, attributes_of(tx, pool));
	return true;
}

bool storage_pool_update(struct txn *tx, const struct row *model, struct storage_pool pool,
			 struct err *e)
{
	struct storage_pool old;

	if (!find(tx, model, pool.name, &old, e))
		return false;
	pool.provider = str_or(pool.provider, old.provider);
	if (!check_settings(tx, model, pool, e))
		return false;
	return sql_exec(tx,
			"UPDATE storage_pool SET provider = ?, attributes = ?"
			" WHERE model_id = ? AND name = ?",
			pool.provider, attributes_of(tx, pool), row_id(model), pool.name) ||
	       err_set(e, ERR_NOT_FOUND, "pool \"%s\" not found; a built-in one cannot be changed",
		       pool.name);
}

bool storage_pool_remove(struct txn *tx, const struct row *model, const char *name, struct err *e)
{
	const char *user = sql_text(
		tx,
		"SELECT 'storage ' || name FROM storage"
		" WHERE model_id = ?1 AND pool = ?2 AND life = 'alive'"
		" UNION ALL SELECT 'application ' || name FROM application"
		" JOIN storage_directive ON application_id = application.id"
		" WHERE application.model_id = ?1 AND pool = ?2 AND life = 'alive'"
		" UNION ALL SELECT 'what the rollout of ' || name || ' may go back to'"
		" FROM rollout JOIN edition ON edition.id = from_edition_id, json_each(storage)"
		" WHERE rollout.model_id = ?1 AND ended IS NULL AND value ->> 'pool' = ?2",
		row_id(model), name);

	if (user)
		return err_set(e, ERR_NOT_VALID, "storage pool \"%s\" in use; %s has it", name,
			       user);
	return sql_exec(tx, "DELETE FROM storage_pool WHERE model_id = ? AND name = ?",
			row_id(model), name) ||
	       err_set(e, ERR_NOT_FOUND, "storage pool \"%s\" not found", name);
}
