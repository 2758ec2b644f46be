#include "api/view/preview.h"

#include "api/view/preview_details.h"
#include "model/access/user.h"
#include "model/offer/access.h"

/* These only follow from changes to other tables. */
static const char *const bookkeeping[] = {
	"address",       "binding",
	"machine_space", "subnet_discovery",
	"charm",         "container",
	"endpoint",      "manual_host",
	"relation_unit", "operation",
	"relation_end",  "relation_record",
	"edition",       "rollout_baseline",
	"rollout_unit",  "sequence",
	"status",        "status_history",
	"wait",          "zone_turn",
	"secret_reader", "secret_external_reader",
	"registration",  "machine_upgrade",
	"model_upgrade", "agent_binary",
	"resource",      "edition_resource",
	"unrecorded",    "expected_relation_unit",
	"sequence_gap",
};

/* These rows have no name, so they are known by the two things that they join. */
static const struct {
	const char *table, *query;
	const char *first, *second;
} joins[] = {
	{ "cloud_access",
	  "SELECT user.name || ' to ' || cloud.name FROM user, cloud WHERE user.id = ? AND cloud.id = ?",
	  "user_id", "cloud_id" },
	{ "controller_node", "SELECT name FROM machine WHERE id = ? AND model_id = ?", "machine_id",
	  "model_id" },
	{ "offer_access",
	  "SELECT coalesce((SELECT name FROM user WHERE id = ?2), '" EVERYONE "') || ' to ' || name"
	  " FROM offer WHERE id = ?1",
	  "offer_id", "user_id" },
	{ "offer_endpoint", "SELECT name || ':' || ?2 FROM offer WHERE id = ?1", "offer_id",
	  "endpoint" },
	{ "remote_relation", "SELECT name FROM relation WHERE id = ? AND model_id = ?", "id",
	  "model_id" },
	{ "saas", "SELECT name FROM application WHERE id = ? AND model_id = ?", "id", "model_id" },
	{ "secret_grant",
	  "SELECT coalesce(label, secret.name) || ' to ' || application.name FROM secret, application"
	  " WHERE secret.id = ? AND application.id = ?",
	  "secret_id", "application_id" },
	{ "secret_revision", "SELECT coalesce(label, name) || '/' || ?2 FROM secret WHERE id = ?1",
	  "secret_id", "number" },
	{ "storage_attachment",
	  "SELECT storage.name || ' to ' || unit.name FROM storage, unit WHERE storage.id = ? AND unit.id = ?",
	  "storage_id", "unit_id" },
	{ "storage_directive",
	  "SELECT application.name || ':' || store FROM application, storage_directive d"
	  " WHERE application.id = ? AND d.id = ?",
	  "application_id", "id" },
};

static struct sql_value value_of(const struct row *row, const char *column)
{
	const char *text = row_text(row, column);

	return text ? sql_from_text(text) : sql_from_integer(row_int(row, column));
}

/* NULL for such a row that went with what it belongs to. */
static const char *joined_name(struct txn *tx, const struct change *change, const char *otherwise)
{
	const struct row *row = change_row(change);

	for (size_t i = 0; i < COUNT_OF(joins); i++)
		if (str_eq(joins[i].table, change->table))
			return sql_text(tx, joins[i].query, row_int(row, joins[i].first),
					value_of(row, joins[i].second));
	return otherwise;
}

static const char *name_of(struct txn *tx, const struct row *row)
{
	static const char *const columns[] = { "label", "name", "tag", "application", "cidr" };

	for (size_t i = 0; i < COUNT_OF(columns); i++)
		if (row_has_column(row, columns[i]) && !str_empty(row_text(row, columns[i])))
			return row_text(row, columns[i]);
	if (row_has_column(row, "user_id"))
		return str_or(row_text(user_get(tx, row_int(row, "user_id")), "name"), "");
	return "";
}

json_t *preview_describe(struct txn *tx, struct changes changes)
{
	json_t *list = json_array();

	for (size_t i = 0; i < changes.count; i++) {
		const struct change *change = &changes.items[i];
		struct preview_item item = { tx, change, .kind = change->table,
					     .name = joined_name(tx, change,
								 name_of(tx, change_row(change))),
					     .all = changes };

		if (item.name && str_index(bookkeeping, COUNT_OF(bookkeeping), change->table) < 0)
			preview_add_details(&item);
		if (!item.action)
			continue;

		json_t *entry = json_push(
			list, json_pack("{s:s, s:s}", "action", item.action, "kind", item.kind));
		json_put_text(entry, "name", item.name);
		if (item.details.count)
			json_put(entry, "details", json_from_strings(item.details));
	}
	return list;
}
