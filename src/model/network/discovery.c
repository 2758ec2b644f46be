#include "model/network/discovery.h"

#include "model/cloud/cloud_resource.h"
#include "model/core/model.h"
#include "model/network/address.h"
#include "model/network/space_users.h"
#include "model/network/subnet.h"

const struct row *discovery_owed(struct txn *tx, const struct row *model)
{
	if (!is_alive(model) || !model_cloud_type(model)->lists_subnets)
		return NULL;

	const struct row *discovery =
		sql_row(tx,
			"SELECT coalesce(wanted, 1) AS wanted, recorded, attempts, retry_at,"
			"  last_error FROM model LEFT JOIN subnet_discovery ON model_id = model.id"
			" WHERE model.id = ?",
			row_id(model));
	return row_int(discovery, "wanted") > row_int(discovery, "recorded") ? discovery : NULL;
}

static bool await_listing(struct txn *tx, int64_t model_id, bool earlier_will_do, struct err *e)
{
	const struct row *model = model_get(tx, model_id);
	const struct row *owed = discovery_owed(tx, model);

	if (!owed)
		return true;
	if (!row_int(owed, "attempts"))
		return err_set(e, ERR_WAIT, "waiting for cloud \"%s\" to list its subnets",
			       row_text(model, "cloud"));
	return (earlier_will_do && row_int(owed, "recorded")) ||
	       err_set(e, ERR_REFUSED, "cloud \"%s\" has not listed its subnets: %s",
		       row_text(model, "cloud"), row_text(owed, "last_error"));
}

bool discovery_await(struct txn *tx, int64_t model_id, struct err *e)
{
	return await_listing(tx, model_id, true, e);
}

bool discovery_await_latest(struct txn *tx, int64_t model_id, struct err *e)
{
	return await_listing(tx, model_id, false, e);
}

static void declare(struct txn *tx, const struct row *model)
{
	sql_exec(tx, "INSERT OR IGNORE INTO subnet_discovery (model_id) VALUES (?)", row_id(model));
}

bool discovery_request(struct txn *tx, const struct row *model, struct err *e)
{
	const struct cloud_type *cloud = model_cloud_type(model);

	if (!cloud->lists_subnets)
		return cloud->check_new_subnet ||
		       err_set(e, ERR_NOT_SUPPORTED,
			       "subnets not supported; the %s cloud lists none, and agents report their own",
			       cloud->name);
	declare(tx, model);
	sql_exec(tx,
		 "UPDATE subnet_discovery SET wanted = wanted + 1, attempts = 0, retry_at = NULL,"
		 "  last_error = NULL WHERE model_id = ?",
		 row_id(model));
	return true;
}

void discoveries_retry(struct txn *tx, int64_t cloud_id)
{
	sql_exec(tx,
		 "UPDATE subnet_discovery SET attempts = 0, retry_at = NULL"
		 " WHERE attempts > 0 AND model_id IN (SELECT id FROM model WHERE cloud_id = ?)",
		 cloud_id);
}

/* A space keeps the name that it first got, since bindings and bundles use it. */
static const struct row *space_for(struct txn *tx, int64_t model_id, const struct subnet *subnet)
{
	if (!subnet->provider_space_id)
		return space_alpha(tx, model_id);

	const struct row *known =
		sql_row(tx, "SELECT * FROM space WHERE model_id = ? AND provider_id = ?", model_id,
			subnet->provider_space_id);
	if (known)
		return known;

	const char *stem = space_name_from_cloud(tx->arena, subnet->space), *name = stem;
	for (int number = 2; space_lookup(tx, model_id, name); number++)
		name = arena_printf(tx->arena, "%s-%d", stem, number);
	return space_insert(tx, model_id, name, subnet->provider_space_id);
}

/* What a machine still has an address in stays, and so does what an agent reported. */
static void drop_unlisted_subnets(struct txn *tx, int64_t model_id, const json_t *listed_ids)
{
	sql_exec(tx,
		 "DELETE FROM subnet WHERE model_id = ? AND provider_id != ''"
		 " AND id NOT IN (SELECT value FROM json_each(?))"
		 " AND NOT EXISTS (SELECT 1 FROM address WHERE subnet_id = subnet.id)",
		 model_id, listed_ids);
}

static void drop_unused_spaces(struct txn *tx, const struct row *model)
{
	SQL_EACH (space, tx,
		  "SELECT * FROM space WHERE model_id = ? AND provider_id IS NOT NULL"
		  " AND NOT EXISTS (SELECT 1 FROM subnet WHERE space_id = space.id)"
		  " AND NOT EXISTS (SELECT 1 FROM machine_space WHERE space_id = space.id)",
		  row_id(model))
		if (!space_users_any(space_users(tx, space)))
			sql_exec(tx, "DELETE FROM space WHERE id = ?", row_id(space));
}

void discovery_record(struct txn *tx, const struct row *model, int64_t serial,
		      struct subnets listed)
{
	bool has_own_spaces = model_cloud_type(model)->has_own_spaces;
	json_t *ids = json_keep(tx->arena, json_array());

	for (size_t i = 0; i < listed.count; i++) {
		int64_t id = subnet_record(tx, row_id(model), &listed.items[i]);

		json_push(ids, json_integer(id));
		if (id && has_own_spaces)
			subnet_set_space(tx, id, space_for(tx, row_id(model), &listed.items[i]));
	}
	drop_unlisted_subnets(tx, row_id(model), ids);
	if (has_own_spaces)
		drop_unused_spaces(tx, model);
	addresses_link_subnets(tx, row_id(model));
	declare(tx, model);
	sql_exec(tx,
		 "UPDATE subnet_discovery SET recorded = ?, attempts = 0, retry_at = NULL,"
		 "  last_error = NULL WHERE model_id = ?",
		 serial, row_id(model));
}

void discovery_failed(struct txn *tx, const struct row *model, int64_t serial, const char *error)
{
	int64_t attempts = row_int(discovery_owed(tx, model), "attempts") + 1;

	declare(tx, model);
	/* One that was asked for meanwhile has not been tried. */
	sql_exec(tx,
		 "UPDATE subnet_discovery SET attempts = ?, retry_at = ?, last_error = ?"
		 " WHERE model_id = ? AND wanted = ?",
		 attempts, tx->uptime + backoff(attempts, CLOUD_FIRST_RETRY, CLOUD_LONGEST_RETRY),
		 error, row_id(model), serial);
}
