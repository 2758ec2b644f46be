#include "store/snapshot.h"

#include "store/internal.h"

#define BUSY_TIMEOUT 5000

static void close_database(sqlite3 **db)
{
	sqlite3_close(*db);
}

/* In one step, so that it is one read transaction, which holds up no writer. */
bool store_snapshot(const char *path, const char *copy, struct err *e)
{
	SCOPED(close_database) sqlite3 *from = NULL;
	SCOPED(close_database) sqlite3 *to = NULL;
	int code = sqlite3_open_v2(path, &from, SQLITE_OPEN_READONLY, NULL);

	if (code == SQLITE_OK)
		code = sqlite3_open_v2(copy, &to, SQLITE_OPEN_READWRITE, NULL);
	if (code == SQLITE_OK) {
		sqlite3_busy_timeout(from, BUSY_TIMEOUT);

		sqlite3_backup *backup = sqlite3_backup_init(to, "main", from, "main");
		code = backup ? sqlite3_backup_step(backup, -1) : sqlite3_errcode(to);
		sqlite3_backup_finish(backup);
	}
	return code == SQLITE_DONE ||
	       err_set(e, ERR_INTERNAL, "copying the database: %s", sqlite3_errstr(code));
}

static bool check(struct store *store, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct txn tx = { .store = store, .arena = &a };

	if (!store_begin(store, e))
		return false;

	const char *verdict = sql_text(&tx, "PRAGMA quick_check(1)");
	bool known = store_check_migrations(&tx, e);
	store_abandon(store);
	if (!txn_ok(&tx, e))
		return false;
	return known && (str_eq(verdict, "ok") || err_set(e, ERR_NOT_VALID, "%s", verdict));
}

struct store *store_open_snapshot(const char *path, struct err *e)
{
	struct store *store = xalloc(sizeof *store);

	if ((sqlite3_open_v2(path, &store->db, SQLITE_OPEN_READWRITE, NULL) == SQLITE_OK ||
	     store_fail(store, e)) &&
	    store_script(store, "PRAGMA foreign_keys = ON", e) && check(store, e) &&
	    feed_start(store, e))
		return store;
	store_close(store);
	return NULL;
}
