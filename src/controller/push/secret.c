/*
 * The hooks that each unit is due: a `secret` document for each secret that has any, or for an old
 * agent one `secrets` document with them all. They never hold a secret's value.
 */

#include "controller/push/draft.h"

/*
 * A unit hears as the owner of its own secrets, and of its application's while it leads. As in
 * Juju, a reader hears of a new revision even if it has already moved to it. An agent puts
 * "secret:" before the name, so that of another model's secret begins with //MODEL_UUID/.
 */
#define SELECT_DUE(of_secret)                                                                    \
	"WITH owned AS NOT MATERIALIZED (SELECT secret.* FROM secret"                            \
	"  JOIN application ON application.id = application_id"                                  \
	"  WHERE application_id = ?2 AND coalesce(unit_id, leader_id) = ?1" of_secret ")"        \
	" SELECT 'secret-expired' AS hook, owned.id, name, label, number, expiry_told AS serial" \
	"  FROM owned JOIN secret_revision ON secret_id = owned.id WHERE expiry_told"            \
	" UNION ALL SELECT 'secret-rotate', id, name, label, 0, rotate_asked"                    \
	"  FROM owned WHERE rotate_asked"                                                        \
	" UNION ALL SELECT 'secret-changed', secret.id,"                                         \
	"   iif(secret.model_id = unit.model_id, '', '//' || uuid || '/') || secret.name,"       \
	"   iif(secret.application_id = ?2 AND coalesce(secret.unit_id, ?1) = ?1,"               \
	"    secret.label, reader.label), 0, latest"                                             \
	"  FROM secret_reader reader JOIN secret ON secret.id = secret_id"                       \
	"  JOIN model ON model.id = secret.model_id JOIN unit ON unit.id = ?1"                   \
	"  WHERE reader.unit_id = ?1 AND tracks AND latest > coalesce(news_after, 1)" of_secret  \
	" UNION ALL SELECT 'secret-remove', owned.id, name, label, number, 1"                    \
	"  FROM owned JOIN secret_revision ON secret_id = owned.id WHERE unused"

static const char *key_of(const struct draft *draft, const struct row *unit, int64_t secret_id)
{
	if (!draft->itemised)
		return draft_key(draft, DOC_SECRETS "/%s", row_text(unit, "name"));
	return draft_key(draft, DOC_SECRET "/%lld/%s", (long long)secret_id,
			 row_text(unit, "name"));
}

static void describe_due(struct draft *draft, const struct row *unit, struct rows due)
{
	if (due.count == 0)
		return;

	/* After a restore, a revision may have the number of one that a unit has heard of. */
	int64_t restored = sql_int(draft->tx, "SELECT restored FROM controller");
	json_t *lists = json_keep(draft->tx->arena, json_object());

	ROWS_EACH (row, due) {
		struct secret_hook hook = {
			.kind = secret_event_parse(row_text(row, "hook")),
			.secret = row_text(row, "name"),
			.label = row_text(row, "label"),
			.revision = row_int(row, "number"),
			.serial = restored + row_int(row, "serial"),
		};

		json_push(json_child_array(lists, key_of(draft, unit, row_id(row))),
			  FREEZE_STRUCT(secret_hook, &hook));
	}
	JSON_EACH_KEY (key, hooks, lists)
		draft_offer(draft, key, FREEZE(secret_doc, .due = { hooks }));
}

static void describe(struct draft *draft)
{
	ROWS_EACH (unit, draft->units)
		describe_due(draft, unit,
			     sql_rows(draft->tx, SELECT_DUE(""), row_id(unit),
				      row_int(unit, "application_id")));
}

static void describe_item(struct draft *draft, const json_t *item)
{
	int64_t id = json_get_int(item, "id");

	ROWS_EACH (unit, draft->units) {
		struct rows due = sql_rows(draft->tx, SELECT_DUE(" AND secret.id = ?3"),
					   row_id(unit), row_int(unit, "application_id"), id);

		describe_due(draft, unit, due);
		if (due.count == 0)
			draft_withdraw(draft, key_of(draft, unit, id));
	}
}

static const struct trigger of_units_own[] = {
	{ "secret", "unit_id", "label rotate_asked", .fan_out = MACHINE_OF_UNIT },
	{ 0 },
};

static const struct trigger of_applications_own[] = {
	{ "secret", "application_id", "label rotate_asked", .fan_out = MACHINES_OF_APPLICATION },
	{ 0 },
};

static const struct trigger of_any[] = {
	{ "secret", "id", "latest",
	  .fan_out = "SELECT machine_id AS id FROM secret_reader JOIN unit ON unit.id = unit_id"
		     " WHERE secret_id = ?" },
	{ "secret_reader", "unit_id", .fan_out = MACHINE_OF_UNIT },
	{ "secret_revision", "secret_id", "unused expiry_told",
	  .fan_out = "SELECT machine_id AS id FROM secret"
		     " JOIN application ON application.id = secret.application_id"
		     " JOIN unit ON unit.id = coalesce(unit_id, leader_id) WHERE secret.id = ?" },
	{ 0 },
};

static void note_change(UNUSED struct txn *tx, const struct change *change, struct dirty_set *set)
{
	const struct row *row = change_row(change);

	if (str_eq(change->table, "secret_reader") || str_eq(change->table, "secret_revision"))
		mark_item_dirty(set, of_any, row_int(row, "secret_id"));
	if (!str_eq(change->table, "secret"))
		return;
	mark_item_dirty(set, of_any, row_id(row));
	/* A new secret would otherwise trouble every machine of its application. */
	if (change->before || row_int(row, "rotate_asked"))
		mark_item_dirty(set, row_int(row, "unit_id") ? of_units_own : of_applications_own,
				row_id(row));
}

const struct source secret_source = { describe, .note_change = note_change,
				      .describe_item = describe_item };
