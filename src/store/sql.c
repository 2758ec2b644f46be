#include "store/sql.h"

#include <assert.h>

#include "store/internal.h"

struct statement {
	sqlite3_stmt *compiled;
	struct strings columns;
};

void statement_free(void *statement)
{
	sqlite3_finalize(((struct statement *)statement)->compiled);
}

struct row *row_new(struct arena *a, const struct strings *columns)
{
	struct row *row = arena_alloc(a, sizeof *row + columns->count * sizeof row->values[0]);
	row->columns = columns;
	return row;
}

struct sql_value value_copy(struct store *store, struct arena *a, sqlite3_value *value)
{
	switch (sqlite3_value_type(value)) {
	case SQLITE_NULL:
		return (struct sql_value){ SQL_NULL };
	case SQLITE_INTEGER:
		return sql_from_integer(sqlite3_value_int64(value));
	default: {
		const char *text = (const char *)sqlite3_value_text(value);
		size_t length = (size_t)sqlite3_value_bytes(value);

		store->traffic += length;
		return sql_from_text(arena_strndup(a, text, length));
	}
	}
}

static struct statement *prepare(struct store *store, const char *text, struct err *e)
{
	struct statement *statement = idmap_get(&store->statements, (intptr_t)text);
	if (statement)
		return statement;

	sqlite3_stmt *compiled = NULL;
	if (sqlite3_prepare_v3(store->db, text, -1, SQLITE_PREPARE_PERSISTENT, &compiled, NULL)) {
		store_fail(store, e);
		if (sqlite3_errcode(store->db) == SQLITE_ERROR)
			err_wrap(e, "preparing \"%.80s\"", text);
		return NULL;
	}

	struct arena *a = &store->arena;
	statement = arena_alloc(a, sizeof *statement);
	statement->compiled = compiled;
	for (int i = 0; i < sqlite3_column_count(compiled); i++)
		strings_add(a, &statement->columns,
			    arena_strdup(a, sqlite3_column_name(compiled, i)));
	idmap_put(&store->statements, (intptr_t)text, statement);
	return statement;
}

bool store_control(struct store *store, const char *text, struct err *e)
{
	const struct statement *statement = prepare(store, text, e);
	if (!statement)
		return false;

	bool ok = sqlite3_step(statement->compiled) == SQLITE_DONE || store_fail(store, e);
	sqlite3_reset(statement->compiled);
	return ok;
}

static int bind(struct arena *a, sqlite3_stmt *compiled, int at, const struct sql_value *value)
{
	switch (value->type) {
	case SQL_NULL:
		return sqlite3_bind_null(compiled, at);
	case SQL_INTEGER:
		return sqlite3_bind_int64(compiled, at, value->integer);
	case SQL_TEXT:
		return sqlite3_bind_text(compiled, at, value->text, -1, SQLITE_STATIC);
	case SQL_JSON:
		return sqlite3_bind_text(compiled, at, json_canonical(a, value->json), -1,
					 SQLITE_STATIC);
	}
	abort();
}

static struct row *read_row(struct txn *tx, const struct statement *statement)
{
	struct row *row = row_new(tx->arena, &statement->columns);

	for (size_t i = 0; i < statement->columns.count; i++)
		row->values[i] = value_copy(tx->store, tx->arena,
					    sqlite3_column_value(statement->compiled, (int)i));
	return row;
}

/* Reading stops once either is reached. */
struct extent {
	size_t rows, bytes;
};

#define EVERYTHING ((struct extent){ SIZE_MAX, SIZE_MAX })

static bool execute(struct txn *tx, struct sql_query query, struct extent most, struct rows *rows,
		    struct err *e)
{
	/* A full disk can end the transaction. Nothing may then commit on its own. */
	if (!store_check_open(tx->store, e))
		return false;

	struct statement *statement = prepare(tx->store, query.values[0].text, e);
	if (!statement)
		return false;
	sqlite3_stmt *compiled = statement->compiled;
	assert((size_t)sqlite3_bind_parameter_count(compiled) == query.count - 1);

	int status = SQLITE_OK;
	for (size_t i = 1; i < query.count && status == SQLITE_OK; i++)
		status = bind(tx->arena, compiled, (int)i, &query.values[i]);
	if (status == SQLITE_OK)
		status = SQLITE_ROW;

	size_t before = tx->store->traffic;
	while (status == SQLITE_ROW && rows->count < most.rows &&
	       tx->store->traffic - before < most.bytes) {
		status = sqlite3_step(compiled);
		if (status == SQLITE_ROW)
			ARENA_PUSH(tx->arena, rows->items, rows->count, read_row(tx, statement));
	}

	tx->bytes_read += tx->store->traffic - before;

	bool ok = status == SQLITE_ROW || status == SQLITE_DONE || store_fail(tx->store, e);
	sqlite3_reset(compiled);
	return ok;
}

static struct rows run_to(struct txn *tx, struct sql_query query, struct extent most)
{
	struct rows rows = { 0 };

	if (tx->failure.code || !execute(tx, query, most, &rows, &tx->failure))
		return (struct rows){ 0 };
	return rows;
}

struct rows sql_run(struct txn *tx, struct sql_query query, size_t limit)
{
	return run_to(tx, query, (struct extent){ limit, SIZE_MAX });
}

struct rows sql_run_within(struct txn *tx, struct sql_query query, size_t bytes, bool *cut)
{
	size_t before = tx->store->traffic;
	struct rows rows = run_to(tx, query, (struct extent){ SIZE_MAX, bytes });

	*cut = tx->store->traffic - before >= bytes;
	return rows;
}

int64_t sql_run_exec(struct txn *tx, struct sql_query query)
{
	const struct feed *feed = &tx->store->feed;
	size_t first = feed->length;

	sql_run(tx, query, SIZE_MAX);
	for (size_t i = first; tx->vet && i < feed->length && !tx->failure.code; i++)
		tx->vet(tx, &feed->changes[i], &tx->failure);
	return tx->failure.code ? 0 : sqlite3_changes64(tx->store->db);
}

int64_t sql_run_insert(struct txn *tx, struct sql_query query)
{
	return sql_run_exec(tx, query) ? sqlite3_last_insert_rowid(tx->store->db) : 0;
}

const struct row *sql_run_row(struct txn *tx, struct sql_query query)
{
	struct rows rows = sql_run(tx, query, 1);
	return rows.count ? rows.items[0] : NULL;
}

int64_t sql_run_int(struct txn *tx, struct sql_query query)
{
	const struct row *row = sql_run_row(tx, query);
	return row ? row_int(row, row->columns->items[0]) : 0;
}

const char *sql_run_text(struct txn *tx, struct sql_query query)
{
	const struct row *row = sql_run_row(tx, query);
	return row ? row_text(row, row->columns->items[0]) : NULL;
}

struct strings sql_run_strings(struct txn *tx, struct sql_query query)
{
	struct strings list = { 0 };

	ROWS_EACH (row, sql_run(tx, query, SIZE_MAX))
		strings_add(tx->arena, &list, row_text(row, row->columns->items[0]));
	return list;
}

size_t sql_traffic(const struct store *store)
{
	return store->traffic;
}

bool sql_exec_slice(struct txn *tx, const char *statement, struct rows rows)
{
	size_t before = tx->store->traffic;

	ROWS_EACH (row, rows) {
		if (tx->store->traffic - before > SQL_SLICE_BYTES)
			return false;
		sql_exec(tx, statement, row_id(row));
	}
	return true;
}

size_t sql_rows_written(const struct txn *tx)
{
	return tx->store->feed.length;
}

bool txn_ok(const struct txn *tx, struct err *e)
{
	if (tx->failure.code)
		*e = tx->failure;
	return !tx->failure.code;
}

/* Savepoints work after a failure too, or it could not be undone. */
static void control(struct txn *tx, struct sql_query query)
{
	struct rows none = { 0 };
	struct err e = { 0 };

	if (execute(tx, query, EVERYTHING, &none, &e))
		return;
	if (!tx->failure.code)
		tx->failure = e;
	/* What is kept and what is undone is now unknown, so none of it may commit. */
	store_abandon_for(tx->store, &tx->failure);
}

struct savepoint txn_savepoint(struct txn *tx)
{
	control(tx, SQL_QUERY("SAVEPOINT step"));
	return (struct savepoint){ tx->store->feed.length };
}

void txn_undo(struct txn *tx, struct savepoint savepoint)
{
	struct feed *feed = &tx->store->feed;

	control(tx, SQL_QUERY("ROLLBACK TO step"));
	control(tx, SQL_QUERY("RELEASE step"));
	if (savepoint.feed_length < feed->length)
		feed->length = savepoint.feed_length;
}

bool txn_keep(struct txn *tx, struct savepoint savepoint, struct err *e)
{
	if (tx->failure.code)
		txn_undo(tx, savepoint);
	else
		control(tx, SQL_QUERY("RELEASE step"));
	return txn_ok(tx, e);
}
