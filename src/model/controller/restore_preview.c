#include "model/controller/restore_preview.h"

#include "model/cloud/cloud.h"
#include "model/machine/machine.h"

#define SHOWN_VALUE_MAX 60
#define FIRST_COMPARED 3

/* `fate` is what becomes of a row when it is forgotten. `rest` has joins and conditions. */
#define IN_MODEL(table, name, fate, columns, rest)                                           \
	"SELECT model.uuid || " name " AS key, model.name || ':' || " name " AS name, " fate \
	" AS fate" columns " FROM " table " JOIN model ON model.id = " table ".model_id" rest

/* Columns after key, name and fate are compared. One whose name begins with _ is never shown. */
static const struct subject {
	const char *kind, *query;
	const char *caveat; /* for one that only the backup has */
	const char *recent; /* its table, if an earlier release lacks that */
} subjects[] = {
	{ "user", "SELECT name AS key, name, NULL AS fate, access, disabled,"
		  " password_hash AS _password FROM user" },
	{ "cloud", "SELECT name AS key, name, NULL AS fate, definition FROM cloud" },
	{ "credential", "SELECT cloud.name || '/' || user.name || '/' || credential.name AS key,"
			" credential.name, NULL AS fate, content AS _content FROM " CREDENTIALS
			" JOIN cloud ON cloud.id = cloud_id JOIN user ON user.id = owner_id"
			" WHERE content IS NOT NULL" },
	{ "model", "SELECT uuid AS key, name, NULL AS fate, life, agent_version AS version, config,"
		   " constraints FROM model" },
	{ "model_access", IN_MODEL("model_access", "user.name", "NULL", ", model_access.access",
				   " JOIN user ON user.id = user_id") },
	{ "block", IN_MODEL("block", "block.name", "NULL", "", "") },
	{ "space", IN_MODEL("space", "space.name", "NULL", "", " WHERE number != 0"),
	  .recent = "space" },
	{ "subnet",
	  IN_MODEL("subnet", "cidr", "NULL", ", space.name AS space",
		   " JOIN space ON space.id = space_id WHERE space.number != 0"),
	  .recent = "subnet" },
	{ "machine",
	  IN_MODEL("machine", "machine.name",
		   "iif(machine.is_controller, 'its controller is stopped',"
		   " 'instance ' || instance_id || ' is left running')",
		   ", machine.life, instance_id AS instance", " WHERE " MACHINE_HAS_AGENT),
	  "if its instance has been destroyed, that does not come back" },
	{ "application",
	  IN_MODEL("application", "application.name", "NULL",
		   ", application.life, url AS charm, edition.config, trust, exposed,"
		   " application.constraints",
		   " JOIN edition ON edition.id = edition_id JOIN charm ON charm.id = charm_id") },
	{ "unit",
	  IN_MODEL("unit", "unit.name", "'no hook runs, and its workload is left running'",
		   ", unit.life, number AS change", " JOIN edition ON edition.id = edition_id") },
	{ "relation",
	  IN_MODEL("relation", "relation.name", "'its units leave it'",
		   ", relation.life, number, (SELECT group_concat(data) FROM"
		   " (SELECT data FROM relation_unit WHERE relation_id = relation.id"
		   "  UNION ALL SELECT data FROM relation_end WHERE relation_id = relation.id"
		   " ORDER BY 1)) AS _data",
		   "") },
	{ "offer",
	  IN_MODEL("offer", "offer.name", "'its consumers lose it'",
		   ", offer.uuid AS _identity, (SELECT group_concat(endpoint) FROM"
		   " (SELECT endpoint FROM offer_endpoint WHERE offer_id = offer.id ORDER BY 1))"
		   " AS endpoints",
		   ""),
	  .recent = "offer" },
	{ "offer_access",
	  IN_MODEL("offer_access", "user.name || ' to ' || offer.name", "NULL",
		   ", offer_access.access",
		   " JOIN offer ON offer.id = offer_id JOIN user ON user.id = user_id"),
	  .recent = "offer_access" },
	{ "saas",
	  IN_MODEL("saas", "application.name", "NULL", ", application.life, url",
		   " JOIN application ON application.id = saas.id"),
	  .recent = "saas" },
	{ "suspension",
	  IN_MODEL(
		  "remote_relation", "relation.name", "'the relation is not suspended'", "",
		  " JOIN relation ON relation.id = remote_relation.id WHERE suspended AND offered"),
	  .recent = "remote_relation" },
	{ "rollout",
	  IN_MODEL("rollout", "rollout.name", "NULL", ", state, batch", " WHERE ended IS NULL") },
	{ "storage",
	  IN_MODEL("storage", "storage.name", "'its data stays, and audit lists it'",
		   ", storage.life,"
		   " (SELECT unit.name FROM storage_attachment JOIN unit ON unit.id = unit_id"
		   "  WHERE storage_id = storage.id AND storage_attachment.life = 'alive') AS unit",
		   ""),
	  "if its data has been destroyed, that does not come back" },
	{ "secret",
	  IN_MODEL("secret", "coalesce(iif(application_id, NULL, label), secret.name)",
		   "'its content is lost'",
		   ", latest AS revision, (SELECT group_concat(application_id) FROM secret_grant"
		   "  WHERE secret_id = secret.id) AS _grants",
		   " WHERE secret.name NOT LIKE '//%'") },
};

static const char *shown(struct arena *a, const char *text)
{
	if (!text || strlen(text) <= SHOWN_VALUE_MAX)
		return str_or(text, "none");
	return arena_printf(a, "(%zu bytes)", strlen(text));
}

static const char *text_of(struct arena *a, const struct sql_value *value)
{
	if (value->type == SQL_INTEGER)
		return arena_printf(a, "%lld", (long long)value->integer);
	return value->type == SQL_TEXT ? value->text : NULL;
}

static void compare_settings(struct arena *a, const json_t *now, const json_t *then,
			     struct strings *details)
{
	json_t *all = json_keep(a, json_copy((json_t *)now));

	json_object_update(all, (json_t *)then);
	JSON_EACH_KEY (key, value, all) {
		const json_t *from = json_object_get(now, key), *to = json_object_get(then, key);

		if (!json_equal(from, to))
			strings_add(a, details,
				    arena_printf(a, "%s: %s -> %s", key,
						 from ? shown(a, json_text(a, from)) : "default",
						 to ? shown(a, json_text(a, to)) : "default"));
	}
}

static struct strings compare(struct arena *a, const struct row *now, const struct row *then)
{
	struct strings details = { 0 };

	for (size_t i = FIRST_COMPARED; i < now->columns->count; i++) {
		const char *column = now->columns->items[i];

		if (sql_value_equal(&now->values[i], &then->values[i]))
			continue;
		if (*column == '_')
			strings_add(a, &details, column + 1);
		else if (str_eq(column, "config"))
			compare_settings(a, row_json(a, now, column), row_json(a, then, column),
					 &details);
		else
			strings_add(a, &details,
				    arena_printf(a, "%s: %s -> %s", column,
						 shown(a, text_of(a, &now->values[i])),
						 shown(a, text_of(a, &then->values[i]))));
	}
	return details;
}

static void add(json_t *changes, const char *action, const char *kind, const struct row *row,
		struct strings details)
{
	json_t *change =
		json_push(changes, json_pack("{s:s, s:s}", "action", action, "kind", kind));

	json_put_text(change, "name", row_text(row, "name"));
	if (details.count)
		json_put(change, "details", json_from_strings(details));
}

static void compare_kind(struct arena *a, const char *kind, const char *caveat, struct rows now,
			 struct rows then, json_t *changes)
{
	json_t *unmatched = json_keep(a, json_object());

	for (size_t i = 0; i < now.count; i++)
		json_put_int(unmatched, row_text(now.items[i], "key"), (int64_t)i);
	ROWS_EACH (old, then) {
		const json_t *place = json_object_get(unmatched, row_text(old, "key"));
		struct strings details = { &caveat, caveat != NULL };

		if (place)
			details = compare(a, now.items[json_integer_value(place)], old);
		if (!place || details.count)
			add(changes, place ? "change" : "create", kind, old, details);
		json_object_del(unmatched, row_text(old, "key"));
	}
	ROWS_EACH (newer, now) {
		const char *fate = row_text(newer, "fate");

		if (json_object_get(unmatched, row_text(newer, "key")))
			add(changes, "forget", kind, newer,
			    (struct strings){ &fate, fate != NULL });
	}
}

static void describe_dissolving(struct txn *tx, json_t *changes)
{
	const struct row *cluster = sql_row(
		tx, "SELECT 'controller' AS name, count(*) AS members FROM controller_node");
	const char *fate = arena_printf(
		tx->arena, "its %lld members become one controller, until enable-ha is run again",
		(long long)row_int(cluster, "members"));

	if (row_int(cluster, "members") > 1)
		add(changes, "forget", "cluster", cluster, (struct strings){ &fate, 1 });
}

static struct rows read_subject(struct txn *tx, const struct subject *subject)
{
	if (!tx || (subject->recent &&
		    !sql_int(tx, "SELECT 1 FROM sqlite_schema WHERE name = ?", subject->recent)))
		return (struct rows){ 0 };
	return sql_rows(tx, subject->query);
}

void restore_preview(struct txn *present, struct txn *backup, json_t *changes)
{
	describe_dissolving(present ? present : backup, changes);
	for (size_t i = 0; i < COUNT_OF(subjects); i++)
		compare_kind(backup->arena, subjects[i].kind, present ? subjects[i].caveat : NULL,
			     read_subject(present, &subjects[i]),
			     read_subject(backup, &subjects[i]), changes);
}
