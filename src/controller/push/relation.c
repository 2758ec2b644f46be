/* The `relation` and `appdata` documents. */

#include "model/relation/relation.h"

#include "controller/push/relation_units.h"

static void describe_relation(struct draft *draft, const struct row *relation, struct rows ends)
{
	const char *key =
		draft_key(draft, DOC_RELATION "/%lld", (long long)row_int(relation, "number"));

	/* A suspension runs the hooks of a removal, which agents of any release know. */
	enum life life = row_int(relation, "halted") ? LIFE_DYING : life_of(relation);

	if (!draft_needs(draft, key, life == LIFE_ALIVE))
		return;

	const struct row *remote =
		sql_row(draft->tx, "SELECT model_uuid, via FROM remote_relation WHERE id = ?",
			row_id(relation));
	struct relation_doc doc = {
		.id = row_int(relation, "number"),
		.life = life,
		.scope = relation_scope_of(relation),
		.interface = row_text(relation, "interface"),
		.endpoints = { json_keep(draft->tx->arena, json_array()) },
		.model_uuid = row_text(remote, "model_uuid"),
		.via = row_text(remote, "via"),
	};
	ROWS_EACH (end, ends)
		json_push(doc.endpoints.items,
			  FREEZE(relation_side, .application = row_text(end, "application"),
				 .name = row_text(end, "endpoint"), .role = relation_role_of(end)));
	draft_put(draft, key, FREEZE_STRUCT(relation_doc, &doc));
}

static void describe_application_data(struct draft *draft, const struct row *relation,
				      const struct row *end)
{
	const char *key =
		draft_key(draft, DOC_APPDATA "/%lld/%s", (long long)row_int(relation, "number"),
			  row_text(end, "application"));

	if (!draft_needs(draft, key, row_int(end, "version")))
		return;

	const struct row *relation_data =
		sql_row(draft->tx, "SELECT data FROM relation_end WHERE id = ?", row_id(end));
	draft_put(draft, key,
		  FREEZE(appdata_doc, .relation = row_int(relation, "number"),
			 .application = row_text(end, "application"),
			 .version = row_int(end, "version"),
			 .data.text = row_text(relation_data, "data")));
}

static bool may_read(const struct row *unit, const struct row *end)
{
	return row_int(end, "application_id") != row_int(unit, "application_id") ||
	       relation_role_of(end) == ROLE_PEER || row_int(end, "leader_id") == row_id(unit);
}

static void describe_for(struct draft *draft, const struct row *unit, const struct row *relation,
			 struct rows ends)
{
	describe_relation(draft, relation, ends);
	ROWS_EACH (end, ends)
		if (may_read(unit, end))
			describe_application_data(draft, relation, end);
	relation_units_describe_view(draft, relation, row_int(unit, "application_id"));
}

static void describe(struct draft *draft)
{
	ROWS_EACH (unit, draft->units)
		ROWS_EACH (relation, relations_of(draft->tx, row_int(unit, "application_id")))
			describe_for(draft, unit, relation,
				     relation_ends(draft->tx, row_id(relation)));
}

/* A relation's name is "APPLICATION:ENDPOINT" for each side. */
static struct strings applications_named(struct arena *a, const char *relation)
{
	struct strings sides = strings_split(a, relation, " ");

	for (size_t i = 0; i < sides.count; i++)
		sides.items[i] = arena_strndup(a, sides.items[i], strcspn(sides.items[i], ":"));
	return sides;
}

static void withdraw(struct draft *draft, const json_t *item)
{
	struct strings applications =
		applications_named(draft->tx->arena, json_get_or(item, "name", ""));
	long long number = json_get_int(item, "number");

	draft_withdraw(draft, draft_key(draft, DOC_RELATION "/%lld", number));
	STRINGS_EACH (application, applications)
		draft_withdraw(draft,
			       draft_key(draft, DOC_APPDATA "/%lld/%s", number, application));
	ROWS_EACH (unit, draft->units)
		draft_withdraw(draft, relation_units_view_key(draft, json_get_int(item, "id"),
							      row_int(unit, "application_id")));
}

static void describe_item(struct draft *draft, const json_t *item)
{
	const struct row *relation = relation_get(draft->tx, json_get_int(item, "id"));
	struct rows ends = relation_ends(draft->tx, row_id(relation));

	if (!relation)
		withdraw(draft, item);
	ROWS_EACH (unit, draft->units)
		ROWS_EACH (end, ends)
			if (row_int(end, "application_id") == row_int(unit, "application_id"))
				describe_for(draft, unit, relation, ends);
}

static const struct trigger of_item[] = {
	{ "relation", "id", "life halted", .fan_out = MACHINES_OF_RELATION },
	{ "relation_end", "relation_id", "version", .fan_out = MACHINES_OF_RELATION },
	{ 0 },
};

/* Once it has gone, so have its ends, and only its name can say whom it concerned. */
static void note_removal(struct txn *tx, const struct row *relation, struct dirty_set *set)
{
	struct strings applications = applications_named(tx->arena, row_text(relation, "name"));
	json_t *item = json_keep(tx->arena,
				 json_pack("{s:I, s:I, s:s}", "id", (json_int_t)row_id(relation),
					   "number", (json_int_t)row_int(relation, "number"),
					   "name", row_text(relation, "name")));

	STRINGS_EACH (application, applications)
		SQL_EACH (unit, tx,
			  "SELECT machine_id FROM application"
			  " JOIN unit ON application_id = application.id"
			  " WHERE application.model_id = ? AND application.name = ?",
			  row_int(relation, "model_id"), application)
			mark_item_dirty_on(set, row_int(unit, "machine_id"), item);
}

static void note_change(struct txn *tx, const struct change *change, struct dirty_set *set)
{
	const struct row *row = change_row(change);

	if (str_eq(change->table, KIND_RELATION) && !change->after)
		note_removal(tx, row, set);
	else if (str_eq(change->table, KIND_RELATION))
		mark_item_dirty(set, of_item, row_id(row));
	else if (str_eq(change->table, "relation_end") && change->before && change->after)
		mark_item_dirty(set, of_item, row_int(row, "relation_id"));
}

const struct source relation_source = { describe, .note_change = note_change,
					.describe_item = describe_item };
