/* Applies the files of store/schema in order. A released file is never edited. */

#include "base/embedded.h"
#include "store/internal.h"

extern const struct embedded_file schema_files[];

static bool is_known(const char *name)
{
	for (const struct embedded_file *file = schema_files; file->name; file++)
		if (str_eq(file->name, name))
			return true;
	return false;
}

static bool check_known(struct strings applied, struct err *e)
{
	for (size_t i = 0; i < applied.count; i++)
		if (!is_known(applied.items[i]))
			return err_set(e, ERR_NOT_SUPPORTED,
				       "a newer release wrote it: migration %s is unknown here",
				       applied.items[i]);
	return true;
}

bool store_check_migrations(struct txn *tx, struct err *e)
{
	return check_known(sql_strings(tx, "SELECT name FROM migration"), e);
}

static bool apply_missing(struct txn *tx, const struct strings *only, struct err *e)
{
	sql_exec(tx, "CREATE TABLE IF NOT EXISTS migration (name TEXT NOT NULL UNIQUE) STRICT");
	struct strings applied = sql_strings(tx, "SELECT name FROM migration");

	if (!check_known(only ? *only : applied, e))
		return false;
	for (const struct embedded_file *file = schema_files; file->name; file++) {
		if (strings_contain(applied, file->name) ||
		    (only && !strings_contain(*only, file->name)))
			continue;
		if (!txn_ok(tx, e) || !store_script(tx->store, file->bytes, e))
			return err_wrap(e, "applying migration %s", file->name);
		sql_exec(tx, "INSERT INTO migration (name) VALUES (?)", file->name);
	}
	return txn_ok(tx, e);
}

bool store_migrate(struct store *store, const struct strings *only, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct txn tx = { .store = store, .arena = &a };

	if (!store_begin(store, e))
		return false;
	if (apply_missing(&tx, only, e))
		return store_commit(store, e);
	store_abandon(store);
	return false;
}
