#include "model/container.h"

#include "model/manual_host.h"
#include "model/model.h"

const struct row *container_get(struct txn *tx, int64_t id)
{
	return sql_row(tx, "SELECT * FROM container WHERE id = ?", id);
}

void container_add(struct txn *tx, const struct row *model, const struct row *machine,
		   const struct row *host)
{
	if (!model_is_local(model) || manual_host_get(tx, row_id(host)))
		sql_exec(tx, "INSERT INTO container (id, host_id) VALUES (?, ?)", row_id(machine),
			 row_id(host));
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
