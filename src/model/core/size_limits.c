#include "model/core/size_limits.h"

#include "model/core/action.h"

#define STORED_TEXT_MAX (64 * KIB)
#define STORED_BY_CALL_MAX (20 * MIB)
#define CHECKED_BY_ITS_RULE SIZE_MAX

static const struct exception {
	const char *table, *column;
	size_t limit;
	bool uncounted; /* a user's call only amends it, and could not do so for fewer rows */
} exceptions[] = {
	{ "annotation", "data", CHECKED_BY_ITS_RULE },
	{ "charm", "document", CHECKED_BY_ITS_RULE },
	{ "charm", "lxd_profile", CHECKED_BY_ITS_RULE },
	{ "cloud", "definition", MIB },
	{ "credential", "content", CHECKED_BY_ITS_RULE },
	{ "instance", "charm_profile", CHECKED_BY_ITS_RULE },
	{ "relation_unit", "data", CHECKED_BY_ITS_RULE, .uncounted = true },
	{ "relation_end", "data", CHECKED_BY_ITS_RULE, .uncounted = true },
	{ "model", "config", CHECKED_BY_ITS_RULE },
	{ "model_default", "config", CHECKED_BY_ITS_RULE },
	{ "edition", "config", CHECKED_BY_ITS_RULE },
	{ "secret_revision", "encrypted", CHECKED_BY_ITS_RULE },
	{ "task", "parameters", ACTION_PARAMETERS_MAX },
};

static struct exception limit_of(const char *table, const char *column)
{
	for (size_t i = 0; i < COUNT_OF(exceptions); i++)
		if (str_eq(exceptions[i].table, table) && str_eq(exceptions[i].column, column))
			return exceptions[i];
	return (struct exception){ .limit = STORED_TEXT_MAX };
}

static size_t length_at(const struct row *row, size_t index)
{
	return row && row->values[index].type == SQL_TEXT ? strlen(row->values[index].text) : 0;
}

static bool vet_column(struct txn *tx, const struct change *change, size_t index, struct err *e)
{
	const char *column = change->after->columns->items[index];
	size_t length = length_at(change->after, index);

	/* Counts have limits of their own. */
	if (length < KIB || (change->before && sql_value_equal(&change->before->values[index],
							       &change->after->values[index])))
		return true;

	struct exception rule = limit_of(change->table, column);
	/* What an earlier release stored may stay as large. */
	if (length > rule.limit && length > length_at(change->before, index))
		return err_set(e, ERR_LIMIT, "cannot store more than %zu KiB as the %s of one %s",
			       rule.limit / KIB, column, change->table);

	tx->bytes_stored += rule.uncounted ? 0 : length;
	return tx->bytes_stored <= STORED_BY_CALL_MAX ||
	       err_set(e, ERR_LIMIT,
		       "one command stores at most %zu MiB, and this one's %s %s would pass that;"
		       " do it for fewer at a time",
		       STORED_BY_CALL_MAX / MIB, change->table, column);
}

bool size_limits_vet(struct txn *tx, const struct change *change, struct err *e)
{
	for (size_t i = 0; change->after && i < change->after->columns->count; i++)
		if (!vet_column(tx, change, i, e))
			return false;
	return true;
}
