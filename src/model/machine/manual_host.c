#include "model/machine/manual_host.h"

#include "model/access/password.h"
#include "model/core/status.h"
#include "model/machine/machine.h"
#include "model/network/address.h"

const struct row *manual_host_get(struct txn *tx, int64_t machine_id)
{
	return sql_row(tx, "SELECT * FROM manual_host WHERE id = ?", machine_id);
}

void manual_host_add(struct txn *tx, const struct row *model, const struct row *machine,
		     const char *nonce, struct instance_details details)
{
	sql_exec(tx,
		 "INSERT INTO manual_host (id, model_uuid, machine, nonce, token)"
		 " VALUES (?, ?, ?, ?, ?)",
		 row_id(machine), row_text(model, "uuid"), row_text(machine, "name"), nonce,
		 random_secret(tx->random, tx->arena));
	sql_exec(tx, "UPDATE machine SET instance_id = ?, address = ?, hardware = ? WHERE id = ?",
		 details.id, details.address, details.hardware, row_id(machine));
	addresses_record_provider(tx, row_id(machine), STRINGS_OF(details.address));
	status_set(tx, machine, STATUS_OF_INSTANCE,
		   (struct status){ STATUS_RUNNING, "Manually provisioned machine" });
}

static bool check_awaits_agent(const struct row *machine, const struct row *host, const char *nonce,
			       struct err *e)
{
	const char *name = row_text(machine, "name");

	if (!host)
		return err_set(e, ERR_NOT_VALID, "machine %s is not a manual machine", name);
	if (!row_is(host, "nonce", nonce))
		return err_set(e, ERR_NOT_VALID, "machine %s was added with another nonce", name);
	if (machine_has_called_in(machine))
		return err_set(e, ERR_ALREADY_EXISTS, "machine %s is already provisioned", name);
	return entity_if_alive(machine, KIND_MACHINE, e) != NULL;
}

const char *manual_host_issue_password(struct txn *tx, const struct row *machine, const char *nonce,
				       struct err *e)
{
	if (!check_awaits_agent(machine, manual_host_get(tx, row_id(machine)), nonce, e))
		return NULL;

	const char *password = random_secret(tx->random, tx->arena);
	const char *hash = password_hash_generated(tx->arena, password);
	sql_exec(tx, "UPDATE machine SET password_hash = ? WHERE id = ?", hash, row_id(machine));
	sql_exec(tx, "UPDATE manual_host SET password_hash = ? WHERE id = ?", hash,
		 row_id(machine));
	return password;
}

void manual_host_dismiss(struct txn *tx, int64_t id)
{
	if (sql_exec(tx, "UPDATE manual_host SET leaving = 1 WHERE id = ? AND NOT leaving", id))
		sql_exec(tx,
			 "DELETE FROM manual_host WHERE id IN (SELECT id FROM manual_host"
			 " WHERE id NOT IN (SELECT id FROM machine) ORDER BY id DESC"
			 " LIMIT -1 OFFSET ?)",
			 MANUAL_TOMBSTONES_MAX);
}

const struct row *manual_host_find_dismissed(struct txn *tx, const char *model_uuid,
					     const char *machine, const char *password)
{
	const struct row *host = sql_row(
		tx, "SELECT * FROM manual_host WHERE model_uuid = ? AND machine = ? AND leaving",
		model_uuid, machine);

	return host && password_matches(tx->arena, row_text(host, "password_hash"), password)
		       ? host
		       : NULL;
}

void manual_host_failed(struct txn *tx, int64_t id, const char *error)
{
	sql_exec(tx, "UPDATE manual_host SET last_error = substr(?, 1, 1000) WHERE id = ?", error,
		 id);
}

void manual_host_forget(struct txn *tx, int64_t id)
{
	sql_exec(tx, "DELETE FROM manual_host WHERE id = ?", id);
}

void manual_host_disown(struct txn *tx, int64_t id)
{
	/* A leader that was forced off it can only be waited out. */
	sql_exec(tx,
		 "UPDATE application SET deposed_machine_id = NULL WHERE deposed_machine_id = ?",
		 id);
	manual_host_forget(tx, id);
}
