#include "store/replica/packing.h"

#include <inttypes.h>

#include "base/buf.h"

struct packed_row row_pack(struct arena *a, const char *table, int64_t rowid, const struct row *row)
{
	SCOPED(buf_free) struct buf content = { 0 };

	for (size_t i = 0; row && i < row->columns->count; i++) {
		const struct sql_value *value = &row->values[i];

		if (value->type == SQL_NULL)
			buf_putc(&content, '-');
		else if (value->type == SQL_INTEGER)
			buf_printf(&content, "i%" PRId64 ",", value->integer);
		else
			buf_printf(&content, "t%zu,%s", strlen(value->text), value->text);
	}
	return (struct packed_row){ arena_printf(a, "%s/%" PRId64, table, rowid),
				    row ? arena_strdup(a, content.data) : NULL };
}

/* The others are SQLite's own, or filled by migrating. */
static bool is_replicated(const struct table *table)
{
	return !str_after(table->name, "sqlite_") && !str_eq(table->name, "migration");
}

static void finalize(void *statement)
{
	sqlite3_finalize(statement);
}

/* For text that is no literal, and so cannot be cached. It belongs to the arena. */
static sqlite3_stmt *prepare(struct arena *a, struct store *store, const char *text, struct err *e)
{
	sqlite3_stmt *statement = NULL;

	if (sqlite3_prepare_v2(store->db, text, -1, &statement, NULL) == SQLITE_OK)
		return arena_defer(a, finalize, statement);
	store_fail(store, e);
	return NULL;
}

static bool pack_table(struct store *store, const struct table *table, packed_row_reader *reader,
		       void *context, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	sqlite3_stmt *select =
		prepare(&a, store, arena_printf(&a, "SELECT rowid, * FROM \"%s\"", table->name), e);
	int status = SQLITE_ERROR;

	while (select && (status = sqlite3_step(select)) == SQLITE_ROW) {
		SCOPED(arena_free) struct arena scratch = { 0 };
		struct row *row = row_new(&scratch, &table->columns);

		for (size_t i = 0; i < table->columns.count; i++)
			row->values[i] = value_copy(store, &scratch,
						    sqlite3_column_value(select, (int)i + 1));
		if (!reader(context,
			    row_pack(&scratch, table->name, sqlite3_column_int64(select, 0), row),
			    e))
			return false;
	}
	return status == SQLITE_DONE || store_fail(store, e);
}

bool rows_pack_all(struct store *store, packed_row_reader *reader, void *context, struct err *e)
{
	for (size_t i = 0; i < store->table_count; i++)
		if (is_replicated(&store->tables[i]) &&
		    !pack_table(store, &store->tables[i], reader, context, e))
			return false;
	return true;
}

const char *counters_pack(struct txn *tx)
{
	return sql_text(tx, "SELECT json_group_object(name, seq) FROM sqlite_sequence");
}

struct unpacker {
	struct arena *arena;
	struct store *store;
	const char *prefix; /* of the keys that `insert` is for */
	sqlite3_stmt *insert;
};

struct unpacker *unpacker_start(struct arena *a, struct store *store, struct err *e)
{
	struct unpacker *unpacker = arena_alloc(a, sizeof *unpacker);

	*unpacker = (struct unpacker){ a, store };
	/* Rows come in any order, and with the effects of any triggers among them. */
	sqlite3_preupdate_hook(store->db, NULL, NULL);
	sqlite3_db_config(store->db, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
	if (!store_script(store,
			  "PRAGMA foreign_keys = OFF; PRAGMA synchronous = OFF;"
			  "PRAGMA journal_mode = OFF; PRAGMA cache_size = -65536; BEGIN",
			  e))
		return NULL;
	for (size_t i = 0; i < store->table_count; i++)
		if (is_replicated(&store->tables[i]) &&
		    !store_script(store,
				  arena_printf(a, "DELETE FROM \"%s\"", store->tables[i].name), e))
			return NULL;
	return unpacker;
}

static bool choose_table(struct unpacker *u, const char *key, struct err *e)
{
	SCOPED(buf_free) struct buf names = { 0 };
	SCOPED(buf_free) struct buf marks = { 0 };

	for (size_t i = 0; i < u->store->table_count; i++) {
		const struct table *table = &u->store->tables[i];
		const char *rest = str_after(key, table->name);

		if (!rest || *rest != '/')
			continue;
		for (size_t j = 0; j < table->columns.count; j++) {
			buf_printf(&names, ", \"%s\"", table->columns.items[j]);
			buf_puts(&marks, ", ?");
		}
		u->prefix = arena_printf(u->arena, "%s/", table->name);
		u->insert =
			prepare(u->arena, u->store,
				arena_printf(u->arena, "INSERT INTO \"%s\" (rowid%s) VALUES (?%s)",
					     table->name, names.data, marks.data),
				e);
		return u->insert != NULL;
	}
	return err_set(e, ERR_NOT_VALID, "row %s has no table", key);
}

/* Gives what follows the value, or NULL if there is no value. */
static const char *bind_value(sqlite3_stmt *insert, int at, const char *packed)
{
	if (*packed == '-') {
		sqlite3_bind_null(insert, at);
		return packed + 1;
	}
	if (*packed != 'i' && *packed != 't')
		return NULL;

	char *end = NULL;
	long long number = strtoll(packed + 1, &end, 10);
	if (*end++ != ',')
		return NULL;
	if (*packed == 'i') {
		sqlite3_bind_int64(insert, at, number);
		return end;
	}
	if (number < 0 || strnlen(end, (size_t)number) < (size_t)number)
		return NULL;
	sqlite3_bind_text(insert, at, end, (int)number, SQLITE_STATIC);
	return end + number;
}

bool unpacker_add(struct unpacker *u, struct packed_row row, struct err *e)
{
	const char *rest = row.content;
	int64_t rowid = 0;

	if ((!u->prefix || !str_after(row.key, u->prefix)) && !choose_table(u, row.key, e))
		return false;
	for (int at = 2; rest && at <= sqlite3_bind_parameter_count(u->insert); at++)
		rest = bind_value(u->insert, at, rest);
	if (!rest || *rest || !str_to_int(str_after(row.key, u->prefix), &rowid))
		return err_set(e, ERR_NOT_VALID, "row %s is malformed", row.key);
	sqlite3_bind_int64(u->insert, 1, rowid);

	bool ok = sqlite3_step(u->insert) == SQLITE_DONE || store_fail(u->store, e);
	sqlite3_reset(u->insert);
	return ok || err_wrap(e, "row %s", row.key);
}

bool unpacker_finish(struct unpacker *u, const char *counters, struct err *e)
{
	struct txn tx = { u->store, u->arena };

	sql_exec(&tx, "DELETE FROM sqlite_sequence");
	sql_exec(&tx, "INSERT INTO sqlite_sequence SELECT key, value FROM json_each(?)", counters);
	return txn_ok(&tx, e) && store_commit(u->store, e);
}
