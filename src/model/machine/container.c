#include "model/machine/container.h"

#include "model/core/model.h"
#include "model/core/model_config.h"
#include "model/machine/instance.h"
#include "model/machine/manual_host.h"

const struct row *container_get(struct txn *tx, int64_t id)
{
	return sql_row(tx, "SELECT * FROM container WHERE id = ?", id);
}

bool containers_are_private(struct txn *tx, int64_t model_id)
{
	return str_eq(model_setting(tx, model_id, "container-networking-method"), "local");
}

static bool needs_device(struct txn *tx, const struct row *model)
{
	return model_cloud_type(model)->reserves_container_addresses &&
	       !containers_are_private(tx, row_id(model));
}

void container_add(struct txn *tx, const struct row *model, const struct row *machine,
		   const struct row *host)
{
	bool on_manual_host = manual_host_get(tx, row_id(host));

	if (!model_is_local(model) || on_manual_host)
		sql_exec(tx, "INSERT INTO container (id, host_id, device) VALUES (?, ?, ?)",
			 row_id(machine), row_id(host),
			 !on_manual_host && needs_device(tx, model)
				 ? device_state_text(DEVICE_WANTED)
				 : NULL);
}

void container_device_made(struct txn *tx, const struct row *instance)
{
	if (sql_exec(tx, "UPDATE container SET device = 'made' WHERE id = ? AND device = 'wanted'",
		     row_int(instance, "owner_id")))
		cloud_resource_clear_attempts(tx, instance);
}

void container_or_instance_gone(struct txn *tx, const struct row *instance)
{
	if (sql_exec(tx,
		     "UPDATE container SET device = 'leaving', job = NULL, result = NULL"
		     " WHERE id = ? AND device IS NOT NULL",
		     row_int(instance, "owner_id")))
		cloud_resource_clear_attempts(tx, instance);
	else
		instance_delete(tx, instance);
}

void container_assign(struct txn *tx, int64_t id, const char *job)
{
	sql_exec(tx,
		 "UPDATE container SET job = ?1, serial = serial + (?1 IS NOT NULL), result = NULL"
		 " WHERE id = ?2 AND job IS NOT ?1",
		 job, id);
}

void container_report(struct txn *tx, int64_t id, int64_t host_id, int64_t serial,
		      const json_t *result)
{
	sql_exec(tx,
		 "UPDATE container SET result = ? WHERE id = ? AND host_id = ? AND serial = ?"
		 " AND job IS NOT NULL",
		 result, id, host_id, serial);
}
