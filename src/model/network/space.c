#include "model/network/space.h"

#include "model/core/entity.h"
#include "model/network/discovery.h"
#include "model/network/subnet.h"
#include "spec/charm/charm.h"

const struct row *space_get(struct txn *tx, int64_t id)
{
	return sql_row(tx, "SELECT * FROM space WHERE id = ?", id);
}

const struct row *space_lookup(struct txn *tx, int64_t model_id, const char *name)
{
	return sql_row(tx, "SELECT * FROM space WHERE model_id = ? AND name = ?", model_id, name);
}

const struct row *space_find(struct txn *tx, int64_t model_id, const char *name, struct err *e)
{
	if (!str_eq(name, DEFAULT_SPACE) && !discovery_await(tx, model_id, e))
		return NULL;
	return space_lookup(tx, model_id, name)
		       ?: err_null(e, ERR_NOT_FOUND, "space \"%s\" not found", name);
}

const struct row *space_alpha(struct txn *tx, int64_t model_id)
{
	return sql_row(tx, "SELECT * FROM space WHERE model_id = ? AND number = 0", model_id);
}

struct space space_describe(struct txn *tx, struct arena *a, const struct row *space)
{
	struct space described = { .name = arena_strdup(a, row_text(space, "name")),
				   .provider_id = arena_strdup(a, row_text(space, "provider_id")) };

	SQL_EACH (subnet, tx, "SELECT * FROM subnet WHERE space_id = ? ORDER BY number",
		  row_id(space))
		ARENA_PUSH(a, described.subnets.items, described.subnets.count,
			   (struct subnet){
				   .cidr = arena_strdup(a, row_text(subnet, "cidr")),
				   .provider_id = arena_strdup(a, row_text(subnet, "provider_id")),
				   .provider_network_id =
					   arena_strdup(a, row_text(subnet, "provider_network_id")),
				   .network = arena_strdup(a, row_text(subnet, "network")),
				   .vlan_tag = row_int(subnet, "vlan_tag"),
				   .zones = json_to_strings(a, row_json(a, subnet, "zones")),
			   });
	return described;
}

void spaces_begin(struct txn *tx, int64_t model_id)
{
	sql_exec(tx, "INSERT INTO space (model_id, number, name) VALUES (?, 0, ?)", model_id,
		 DEFAULT_SPACE);
}

const struct row *space_insert(struct txn *tx, int64_t model_id, const char *name,
			       const char *provider_id)
{
	int64_t number = sequence_next(tx, model_id, "space") + 1;

	return space_get(tx, sql_insert(tx,
					"INSERT INTO space (model_id, number, name, provider_id)"
					" VALUES (?, ?, ?, ?)",
					model_id, number, name, provider_id));
}
