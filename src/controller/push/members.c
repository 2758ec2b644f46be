#include "controller/push/members.h"

#include "model/relation.h"
#include "spec/names.h"

#define RELATION_PREFIX "relation/"

static const char *member_key(struct arena *a, const struct row *relation, const struct row *member)
{
	return arena_printf(a, "member/%lld/%s", (long long)row_int(relation, "number"),
			    row_text(member, "unit"));
}

/* Belongs to the arena. */
static json_t *member_document(struct arena *a, const struct row *relation,
			       const struct row *member)
{
	json_t *document = json_keep(a, json_object());

	json_put_int(document, "relation", row_int(relation, "number"));
	json_put_text(document, "unit", row_text(member, "unit"));
	json_put_text(document, "application", unit_application(a, row_text(member, "unit")));
	json_put_text(document, "state", row_text(member, "state"));
	json_put_nonempty(document, "principal", row_text(member, "principal"));
	json_put_int(document, "version", row_int(member, "version"));
	json_object_set(document, "data", row_json(a, member, "data"));
	return document;
}

static struct rows visible_members(const struct draft *draft, const struct row *relation,
				   int64_t application_id)
{
	if (has_container_scope(relation))
		return sql_rows(draft->tx,
				"SELECT * FROM member WHERE machine_id = ? AND relation_id = ?",
				row_id(draft->machine), row_id(relation));
	return sql_rows(draft->tx,
			"SELECT * FROM member WHERE relation_id = ?"
			" AND (? OR application_id != ? OR machine_id = ?)",
			row_id(relation), row_int(relation, "is_peer"), application_id,
			row_id(draft->machine));
}

void members_describe_view(struct draft *draft, const struct row *relation, int64_t application_id)
{
	struct arena *a = draft->tx->arena;
	const char *key = draft_key(draft, VIEW_PREFIX "%lld/%lld", (long long)row_id(relation),
				    (long long)application_id);

	if (!draft_needs(draft, key, 0))
		return;
	ROWS_EACH (member, visible_members(draft, relation, application_id))
		json_object_set(draft->set, member_key(a, relation, member),
				member_document(a, relation, member));
}

static void enqueue(struct presence *presence, int64_t machine_id, const char *key,
		    json_t *document)
{
	struct agent_presence *agent = presence_mark_stale(presence, machine_id);

	if (!agent)
		return;
	if (!agent->members)
		agent->members = json_object();
	json_object_set(agent->members, key, document);
}

void members_note_change(struct txn *tx, struct presence *presence, const struct change *change)
{
	const struct row *member = change_row(change);
	const struct row *relation = relation_get(tx, row_int(member, "relation_id"));
	if (!relation)
		return;

	const char *key = member_key(tx->arena, relation, member);
	json_t *document =
		change->after ? member_document(tx->arena, relation, member) : json_null();

	enqueue(presence, row_int(member, "machine_id"), key, document);
	if (has_container_scope(relation))
		return;
	SQL_EACH (viewer, tx,
		  "SELECT machine_id FROM relation_end JOIN unit USING (application_id)"
		  " WHERE relation_id = ? AND (role = 'peer' OR application_id != ?)",
		  row_id(relation), row_int(member, "application_id"))
		enqueue(presence, row_int(viewer, "machine_id"), key, document);
}

void members_add_queued(struct draft *draft, const json_t *queued, json_t *removed)
{
	JSON_EACH_KEY (key, document, queued) {
		char relation[sizeof RELATION_PREFIX + INT_TEXT_SIZE] = RELATION_PREFIX;

		int_format(relation + strlen(RELATION_PREFIX), json_get_int(document, "relation"));
		if (json_is_null(document))
			json_push(removed, json_string(key));
		else if (json_object_get(draft->stamps, relation) &&
			 !json_object_get(draft->set, key))
			json_object_set(draft->set, key, document);
	}
}
