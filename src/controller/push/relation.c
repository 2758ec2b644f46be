/* The `relation` and `appdata` documents. */

#include "model/relation.h"

#include "controller/push/members.h"

static void describe_relation(struct draft *draft, const struct row *relation, struct rows ends)
{
	const char *key = draft_key(draft, "relation/%lld", (long long)row_int(relation, "number"));

	if (!draft_needs(draft, key, is_alive(relation)))
		return;

	json_t *document = json_object();
	json_put_int(document, "id", row_int(relation, "number"));
	json_put_text(document, "life", row_text(relation, "life"));
	json_put_text(document, "scope", row_text(relation, "scope"));
	json_put_text(document, "interface", row_text(relation, "interface"));
	ROWS_EACH (end, ends) {
		json_t *endpoint =
			json_push(json_child_array(document, "endpoints"), json_object());

		json_put_text(endpoint, "application", row_text(end, "application"));
		json_put_text(endpoint, "name", row_text(end, "endpoint"));
		json_put_text(endpoint, "role", row_text(end, "role"));
	}
	draft_put(draft, key, document);
}

static void describe_bag(struct draft *draft, const struct row *relation, const struct row *end)
{
	const char *key =
		draft_key(draft, "appdata/%lld/%s", (long long)row_int(relation, "number"),
			  row_text(end, "application"));

	if (!draft_needs(draft, key, row_int(end, "version")))
		return;

	const struct row *bag =
		sql_row(draft->tx, "SELECT data FROM relation_end WHERE id = ?", row_id(end));
	json_t *document = json_object();
	json_put_int(document, "relation", row_int(relation, "number"));
	json_put_text(document, "application", row_text(end, "application"));
	json_put_int(document, "version", row_int(end, "version"));
	json_put(document, "data", row_frozen(bag, "data"));
	draft_put(draft, key, document);
}

static bool may_read(const struct row *unit, const struct row *end)
{
	return row_int(end, "application_id") != row_int(unit, "application_id") ||
	       row_is(end, "role", "peer") || row_int(end, "leader_id") == row_id(unit);
}

static void describe_for(struct draft *draft, const struct row *unit)
{
	int64_t application_id = row_int(unit, "application_id");

	ROWS_EACH (relation, relations_of(draft->tx, application_id)) {
		struct rows ends = relation_ends(draft->tx, row_id(relation));

		describe_relation(draft, relation, ends);
		ROWS_EACH (end, ends)
			if (may_read(unit, end))
				describe_bag(draft, relation, end);
		members_describe_view(draft, relation, application_id);
	}
}

static void describe(struct draft *draft)
{
	ROWS_EACH (unit, draft->units)
		describe_for(draft, unit);
}

#define MACHINES_OF_RELATION                                                         \
	"SELECT machine_id AS id FROM relation_end JOIN unit USING (application_id)" \
	" WHERE relation_id = ?"

static const struct trigger triggers[] = {
	{ "relation", "id", "life", .fan_out = MACHINES_OF_RELATION },
	/* Once a relation has gone, only its ends can say whom it concerned. */
	{ "relation_end", "application_id", "endpoint", .fan_out = MACHINES_OF_APPLICATION },
	{ 0 },
};

static const struct trigger edits[] = {
	{ "relation_end", "relation_id", "version", .fan_out = MACHINES_OF_RELATION },
	{ 0 },
};

const struct source relation_source = { describe, triggers, edits };
