#include "model/cloud/cloud_resource.h"

#include "model/core/wait.h"
#include "model/network/discovery.h"

const struct row *cloud_resource_get(struct txn *tx, int64_t id)
{
	return sql_row(tx, "SELECT * FROM cloud_resource WHERE id = ?", id);
}

const struct row *cloud_resource_of(struct txn *tx, enum cloud_kind kind, int64_t owner_id)
{
	return sql_row(tx, "SELECT * FROM cloud_resource WHERE owner_id = ? AND kind = ?", owner_id,
		       cloud_kind_text(kind));
}

const char *cloud_resource_provider_id(const struct row *resource)
{
	bool named = cloud_kinds[cloud_resource_kind(resource)].named_by_us;

	return row_text(resource, named ? "name" : "provider_id");
}

int64_t cloud_resource_add(struct txn *tx, enum cloud_kind kind, const struct row *model,
			   int64_t owner_id, const char *name, const char *token)
{
	return sql_insert(tx,
			  "INSERT INTO cloud_resource (kind, owner_id, model_id, name, model_uuid,"
			  "  token, cloud_id, region, project, credential_id)"
			  " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
			  cloud_kind_text(kind), owner_id, row_id(model), name,
			  row_text(model, "uuid"), token, row_int(model, "cloud_id"),
			  row_text(model, "region"), row_text(model, "project"),
			  sql_optional(row_int(model, "credential_id")));
}

void cloud_resource_made(struct txn *tx, const struct row *resource, const char *provider_id)
{
	cloud_resource_clear_attempts(tx, resource);
	sql_exec(tx, "UPDATE cloud_resource SET provider_id = ? WHERE id = ?", provider_id,
		 row_id(resource));
}

void cloud_resource_import(struct txn *tx, int64_t id, const json_t *former_mark)
{
	sql_exec(tx, "UPDATE cloud_resource SET provider_id = name, former_mark = ? WHERE id = ?",
		 former_mark, id);
}

void cloud_resource_adopted(struct txn *tx, const struct row *resource)
{
	sql_exec(tx, "UPDATE cloud_resource SET former_mark = NULL WHERE id = ?", row_id(resource));
}

void cloud_resource_failed(struct txn *tx, const struct row *resource, const char *error,
			   bool hopeless)
{
	int64_t attempts = row_int(resource, "attempts") + 1;
	int64_t retry_at = tx->uptime + backoff(attempts, CLOUD_FIRST_RETRY, CLOUD_LONGEST_RETRY);

	sql_exec(tx,
		 "UPDATE cloud_resource SET attempts = ?, retry_at = ?, gave_up = ?, last_error = ?"
		 " WHERE id = ?",
		 attempts, sql_optional(hopeless ? 0 : retry_at), hopeless, error,
		 row_id(resource));
}

void cloud_resource_clear_attempts(struct txn *tx, const struct row *resource)
{
	sql_exec(tx,
		 "UPDATE cloud_resource SET attempts = 0, retry_at = NULL, gave_up = 0,"
		 "  last_error = NULL, condition = NULL WHERE id = ?",
		 row_id(resource));
}

void cloud_resources_retry(struct txn *tx, int64_t cloud_id)
{
	sql_exec(tx,
		 "UPDATE cloud_resource SET attempts = 0, retry_at = NULL, gave_up = 0"
		 " WHERE cloud_id = ? AND last_error IS NOT NULL",
		 cloud_id);
	discoveries_retry(tx, cloud_id);
	/* A volume's moves are its storage's steps, of which a hopeless one has no next try. */
	sql_exec(tx,
		 "UPDATE storage SET retry_at = ?1 WHERE retry_at > ?1 AND id IN"
		 " (SELECT owner_id FROM cloud_resource WHERE cloud_id = ?2 AND kind = 'volume')",
		 tx->uptime, cloud_id);
}

void cloud_resource_unwant(struct txn *tx, const struct row *resource, bool release)
{
	if (!is_wanted(resource))
		return;
	cloud_resource_clear_attempts(tx, resource);
	sql_exec(tx, "UPDATE cloud_resource SET state = ? WHERE id = ?",
		 cloud_state_text(release ? CLOUD_STATE_RELEASING : CLOUD_STATE_DESTROYING),
		 row_id(resource));
}

void cloud_resource_gone(struct txn *tx, const struct row *resource)
{
	wait_clear(tx, cloud_resource_entity(resource));
	if (!row_text(resource, "suspects")) {
		sql_exec(tx, "DELETE FROM cloud_resource WHERE id = ?", row_id(resource));
		return;
	}
	/* A search spares the provider_id, which stays only if that is the user's now. */
	cloud_resource_clear_attempts(tx, resource);
	sql_exec(tx,
		 "UPDATE cloud_resource SET state = 'gone', owner_id = NULL, model_id = NULL,"
		 "  provider_id = iif(state = 'releasing', provider_id, NULL) WHERE id = ?",
		 row_id(resource));
}
