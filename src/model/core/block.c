#include "model/core/block.h"

#include "model/core/model.h"

#define BLOCK_MESSAGE_MAX 500

struct rows blocks_of(struct txn *tx, int64_t model_id)
{
	return sql_rows(tx, "SELECT * FROM block WHERE model_id = ? ORDER BY id", model_id);
}

bool block_set(struct txn *tx, int64_t model_id, const struct block_kind *kind, const char *message,
	       struct err *e)
{
	if (strlen(message) > BLOCK_MESSAGE_MAX)
		return err_set(e, ERR_LIMIT, "the message has more than %d bytes",
			       BLOCK_MESSAGE_MAX);
	sql_exec(tx,
		 "INSERT INTO block (model_id, name, message) VALUES (?1, ?2, ?3)"
		 " ON CONFLICT (model_id, name) DO UPDATE SET message = ?3",
		 model_id, kind->name, message);
	return true;
}

void block_clear(struct txn *tx, int64_t model_id, const struct block_kind *kind)
{
	sql_exec(tx, "DELETE FROM block WHERE model_id = ? AND name = ?", model_id, kind->name);
}

/* Forcing a removal that is under way counts too. */
static bool ends_a_life(const struct change *change)
{
	const struct row *before = change->before, *after = change->after;

	if (!before || !row_has_column(before, "life"))
		return false;
	return !after || (is_alive(before) && !is_alive(after)) ||
	       (row_has_column(after, "force_at") &&
		row_int(before, "force_at") != row_int(after, "force_at"));
}

static bool is_of_access(const struct change *change)
{
	return str_has_word("cloud_access model_access offer_access user", change->table);
}

/* One who loses access to an offer has their relations suspended. */
static bool may_be_suspension(const struct change *change)
{
	return change->before && !ends_a_life(change) &&
	       str_has_word("relation relation_end relation_unit remote_relation", change->table);
}

/* The mildest block that forbids the change. */
static int forbidden_by(const struct change *change, bool with_access)
{
	/* Blocks must be able to go, and so must an intruder's access. */
	if (str_eq(change->table, "block") || is_of_access(change) ||
	    (with_access && may_be_suspension(change)))
		return BLOCK_NONE;
	if (str_eq(change->table, "offer") && !change->after)
		return BLOCK_REMOVE;
	if (!ends_a_life(change))
		return BLOCK_CHANGE;
	return str_eq(change->table, KIND_MODEL) ? BLOCK_DESTROY : BLOCK_REMOVE;
}

static bool refuse(struct txn *tx, const struct row *block, struct err *e)
{
	const char *message = row_text(block, "message");
	const struct row *model = model_get(tx, row_int(block, "model_id"));

	return err_set(e, ERR_BLOCKED, "%s; to allow it, run \"geas enable-command %s -m %s/%s\"",
		       str_or(message, "the operation has been blocked"), row_text(block, "name"),
		       row_text(model, "owner"), row_text(model, "name"));
}

bool blocks_allow(struct txn *tx, struct changes changes, struct err *e)
{
	struct rows blocks = sql_rows(tx, "SELECT * FROM block");
	int64_t controller = blocks.count ? controller_model_id(tx) : 0;
	bool with_access = false;

	for (size_t i = 0; blocks.count && i < changes.count; i++)
		with_access |= is_of_access(&changes.items[i]);
	ROWS_EACH (block, blocks) {
		const struct block_kind *kind = block_kind_find(row_text(block, "name"), e);

		for (size_t i = 0; kind && i < changes.count; i++) {
			const struct change *change = &changes.items[i];

			if ((change_model_id(change) ?: controller) == row_int(block, "model_id") &&
			    forbidden_by(change, with_access) <= kind - block_kinds)
				return refuse(tx, block, e);
		}
	}
	return true;
}

void blocks_clear_all(struct txn *tx)
{
	sql_exec(tx, "DELETE FROM block WHERE true");
}
