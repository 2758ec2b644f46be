#include "model/controller/backup.h"

#include "model/core/model.h"
#include "model/core/model_config.h"
#include "model/machine/machine.h"

static bool alias_whole_charms(struct txn *tx, struct err *e)
{
	static const char view[] =
		"PRAGMA query_only = OFF;"
		"CREATE TEMP VIEW charm AS SELECT *, NULL AS original_id FROM main.charm;"
		"PRAGMA query_only = ON";

	return sql_int(tx, "SELECT 1 FROM sqlite_schema WHERE name = 'charm_by_original'") ||
	       store_script(tx->store, view, e);
}

bool backup_alias_old_names(struct txn *tx, struct err *e)
{
	static const char views[] =
		"PRAGMA query_only = OFF;"
		"CREATE TEMP VIEW relation_unit AS SELECT * FROM member;"
		"CREATE TEMP VIEW edition AS SELECT * FROM revision;"
		"CREATE TEMP VIEW edition_resource AS"
		" SELECT *, revision_id AS edition_id FROM revision_resource;"
		"CREATE TEMP VIEW application AS SELECT *, revision_id AS edition_id FROM main.application;"
		"CREATE TEMP VIEW unit AS SELECT *, revision_id AS edition_id FROM main.unit;"
		"CREATE TEMP VIEW rollout AS"
		" SELECT *, from_revision_id AS from_edition_id FROM main.rollout;"
		"PRAGMA query_only = ON";

	if (!alias_whole_charms(tx, e))
		return false;
	return !sql_int(tx, "SELECT 1 FROM sqlite_schema WHERE name = 'revision'") ||
	       store_script(tx->store, views, e);
}

struct rows backup_files_in_use(struct txn *tx)
{
	return sql_rows(
		tx,
		"WITH used AS (SELECT edition_id AS id FROM application"
		"  UNION SELECT edition_id FROM unit"
		"  UNION SELECT from_edition_id FROM rollout WHERE ended IS NULL),"
		" files AS (SELECT sha256, 'charm ' || url AS what, application_id"
		"  FROM used JOIN edition USING (id) JOIN charm ON charm.id = charm_id"
		"  UNION SELECT original.sha256, 'original of charm ' || charm.url, application_id"
		"  FROM used JOIN edition USING (id) JOIN charm ON charm.id = charm_id"
		"  JOIN charm AS original ON original.id = charm.original_id"
		"  UNION SELECT sha256, 'resource ' || resource.name, application_id"
		"  FROM used JOIN edition USING (id)"
		"  JOIN edition_resource ON edition_id = edition.id"
		"  JOIN resource ON resource.id = resource_id WHERE sha256 IS NOT NULL)"
		" SELECT sha256,"
		"  what || ' of ' || application.name || ' in model ' || model.name AS what"
		" FROM files JOIN application ON application.id = application_id"
		" JOIN model ON model.id = model_id"
		" WHERE application.life = 'alive' GROUP BY sha256");
}

json_t *backup_describe_controller(struct txn *tx, const char *user)
{
	struct arena *a = tx->arena;
	const struct row *model = model_get(tx, controller_model_id(tx));
	json_t *description = json_keep(a, json_object());

	if (!model)
		return description;
	json_put_text(
		description, "cloud",
		sql_text(tx, "SELECT name FROM cloud WHERE id = ?", row_int(model, "cloud_id")));
	json_put_nonempty(description, "region", row_text(model, "region"));
	json_put(description, "hosts",
		 json_from_strings(sql_strings(tx, "SELECT address FROM machine"
						   " WHERE is_controller AND address IS NOT NULL"
						   " ORDER BY id")));
	json_put_text(description, "base", row_text(controller_get(tx), "base"));
	json_object_set(description, "constraints", row_json(a, model, "constraints"));
	json_object_set(description, "model-config", model_config(tx, model));

	const struct row *account = sql_row(tx,
					    "SELECT password_hash FROM user"
					    " WHERE name = ? AND NOT disabled AND access != ''",
					    user);
	if (account)
		json_put_text(description, "password-hash",
			      str_or(row_text(account, "password_hash"), ""));
	return description;
}

/* The time never repeats, so no login from before the backup or since has this serial. */
void backup_set_password(struct txn *tx, const char *user, const char *hash)
{
	sql_exec(tx,
		 "UPDATE user SET password_hash = ?, password_serial = ?, registration_key = NULL"
		 " WHERE name = ?",
		 hash, tx->now, user);
}

void backup_replace_machine(struct txn *tx, const json_t *instance)
{
	const struct controller_host host = {
		.base = json_get_or(instance, "base", row_text(controller_get(tx), "base")),
		.hostname = json_get_text(instance, "hostname"),
		.address = json_get_text(instance, "address"),
		.instance_id = json_get_text(instance, "id"),
		.hardware = json_get_text(instance, "hardware"),
	};

	/* A member that had an agent is an ordinary machine now, and has lost its instance. */
	sql_exec(tx,
		 "UPDATE machine SET is_controller = 0 WHERE is_controller AND " MACHINE_HAS_AGENT);
	if (!sql_exec(tx,
		      "UPDATE machine SET base = ?, hostname = ?, address = ?, instance_id = ?,"
		      "  hardware = ?, host_keys = '[]' WHERE is_controller",
		      host.base, host.hostname, host.address, host.instance_id, host.hardware))
		machine_add_controller(tx, model_get(tx, controller_model_id(tx)), host);
}

void backup_move_machine(struct txn *tx, const char *address)
{
	sql_exec(tx,
		 "UPDATE machine SET address = ? WHERE is_controller AND NOT " MACHINE_HAS_AGENT,
		 address);
}

void backup_cancel_upgrade(struct txn *tx)
{
	sql_exec(tx, "UPDATE controller_upgrade SET error = ? WHERE error IS NULL",
		 "the controller was restored from a backup");
}
