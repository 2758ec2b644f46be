#include "model/core/entity.h"

#include "base/suggest.h"

void sequence_declare(struct txn *tx, int64_t model_id, const char *name)
{
	sql_exec(tx, "INSERT OR IGNORE INTO sequence (model_id, name, next) VALUES (?, ?, 0)",
		 model_id, name);
}

static const struct row *sequence_get(struct txn *tx, int64_t model_id, const char *name)
{
	return sql_row(tx, "SELECT next FROM sequence WHERE model_id = ? AND name = ?", model_id,
		       name);
}

int64_t sequence_next(struct txn *tx, int64_t model_id, const char *name)
{
	sequence_declare(tx, model_id, name);

	int64_t number = sequence_peek(tx, model_id, name);
	sql_exec(tx, "UPDATE sequence SET next = next + 1 WHERE model_id = ? AND name = ?",
		 model_id, name);
	return number;
}

int64_t sequence_peek(struct txn *tx, int64_t model_id, const char *name)
{
	return row_int(sequence_get(tx, model_id, name), "next");
}

void sequence_skip(struct txn *tx, int64_t model_id, const char *name, int64_t number)
{
	sequence_declare(tx, model_id, name);
	sql_exec(tx, "UPDATE sequence SET next = max(next, ? + 1) WHERE model_id = ? AND name = ?",
		 number, model_id, name);
}

bool sequence_exists(struct txn *tx, int64_t model_id, const char *name)
{
	return sequence_get(tx, model_id, name) != NULL;
}

bool sequence_has_given(struct txn *tx, int64_t model_id, const char *name, int64_t number)
{
	return number < sequence_peek(tx, model_id, name) &&
	       !sql_int(tx,
			"SELECT 1 FROM sequence_gap"
			" WHERE model_id = ?1 AND name = ?2 AND first <= ?3 AND ?3 < next",
			model_id, name, number);
}

const struct row *entity_not_found(struct txn *tx, const char *kind, const char *name,
				   struct strings candidates, struct err *e)
{
	return err_null(e, ERR_NOT_FOUND, "%s \"%s\" not found%s", kind, name,
			suggest_hint(tx->arena, name, candidates));
}

const struct row *entity_if_alive(const struct row *entity, const char *kind, struct err *e)
{
	if (!entity || is_alive(entity))
		return entity;
	return err_null(e, ERR_NOT_FOUND, "%s \"%s\" not found: it is being removed", kind,
			row_text(entity, "name"));
}
