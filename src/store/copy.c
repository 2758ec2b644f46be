/* Copies a whole database, page for page. */

#include "base/file.h"
#include "store/internal.h"

static bool copy_pages(struct store *source, const char *to, struct err *e)
{
	struct store target = { .path = to };
	bool ok = sqlite3_open_v2(to, &target.db, SQLITE_OPEN_READWRITE, NULL) == SQLITE_OK;
	sqlite3_backup *backup =
		ok ? sqlite3_backup_init(target.db, "main", source->db, "main") : NULL;

	ok = backup && sqlite3_backup_step(backup, -1) == SQLITE_DONE;
	sqlite3_backup_finish(backup);
	if (!ok)
		store_fail(&target, e);
	sqlite3_close(target.db);
	return ok;
}

bool store_copy(const char *from, const char *to, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };

	struct store *source = store_check_present(from, e) ? store_peek(from, e) : NULL;

	/* Pages are copied unread, damaged or not. An interrupted copy may have left its journal.
	 */
	bool ok = source && store_verify(source, e) &&
		  tree_remove(arena_printf(&a, "%s-journal", to), e) &&
		  file_replace(to, "", 0, 0600, SURVIVES_POWER_LOSS, e) &&
		  copy_pages(source, to, e);

	store_close(source);
	return ok || err_wrap(e, "cannot copy the database");
}
