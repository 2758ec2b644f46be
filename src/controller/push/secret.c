/* The `secrets` documents: the hooks that each unit is due. They never hold a secret's value. */

#include "controller/push/draft.h"

/* A unit hears as the owner of its own secrets, and of its application's while it leads. */
#define OWNED_SECRETS                                           \
	"WITH owned AS (SELECT secret.* FROM secret"            \
	"  JOIN application ON application.id = application_id" \
	"  WHERE application_id = ?2 AND coalesce(unit_id, leader_id) = ?1)"

/* As in Juju, a reader hears of a new revision even if it has already moved to it. */
static struct rows hooks_due(struct txn *tx, const struct row *unit)
{
	return sql_rows(
		tx,
		OWNED_SECRETS
		" SELECT 'secret-expired' AS hook, name, label, number, expiry_told AS serial"
		"  FROM owned JOIN secret_revision ON secret_id = owned.id WHERE expiry_told"
		" UNION ALL SELECT 'secret-rotate', name, label, 0, rotate_asked"
		"  FROM owned WHERE rotate_asked"
		" UNION ALL SELECT 'secret-changed', name,"
		"   iif(application_id = ?2 AND coalesce(secret.unit_id, ?1) = ?1,"
		"    secret.label, reader.label), 0, latest"
		"  FROM secret_reader reader JOIN secret ON secret.id = secret_id"
		"  WHERE reader.unit_id = ?1 AND tracks AND latest > coalesce(news_after, 1)"
		" UNION ALL SELECT 'secret-remove', name, label, number, 1"
		"  FROM owned JOIN secret_revision ON secret_id = owned.id WHERE unused",
		row_id(unit), row_int(unit, "application_id"));
}

static void describe(struct draft *draft)
{
	/* After a restore, a revision may have the number of one that a unit has heard of. */
	int64_t restored = sql_int(draft->tx, "SELECT restored FROM controller");

	ROWS_EACH (unit, draft->units) {
		json_t *due = json_keep(draft->tx->arena, json_array());

		ROWS_EACH (row, hooks_due(draft->tx, unit)) {
			json_t *hook = json_push(due, json_object());

			json_put_text(hook, "kind", row_text(row, "hook"));
			json_put_text(hook, "secret", row_text(row, "name"));
			json_put_text(hook, "label", row_text(row, "label"));
			json_put_int(hook, "revision", row_int(row, "number"));
			json_put_int(hook, "serial", restored + row_int(row, "serial"));
		}
		if (json_array_size(due))
			draft_offer(draft, draft_key(draft, "secrets/%s", row_text(unit, "name")),
				    json_pack("{s:O}", "due", due));
	}
}

static const struct trigger triggers[] = {
	{ "secret", "application_id", "label rotate_asked", .fan_out = MACHINES_OF_APPLICATION },
	{ "secret", "id", "latest",
	  .fan_out = "SELECT machine_id AS id FROM secret_reader JOIN unit ON unit.id = unit_id"
		     " WHERE secret_id = ?" },
	{ "secret_reader", "unit_id", .fan_out = "SELECT machine_id AS id FROM unit WHERE id = ?" },
	{ "secret_revision", "secret_id", "unused expiry_told",
	  .fan_out = "SELECT machine_id AS id FROM secret"
		     " JOIN application ON application.id = secret.application_id"
		     " JOIN unit ON unit.id = coalesce(unit_id, leader_id) WHERE secret.id = ?" },
	{ 0 },
};

const struct source secret_source = { describe, triggers };
