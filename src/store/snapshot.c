#include "store/snapshot.h"

#include "store/internal.h"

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
