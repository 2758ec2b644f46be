/* Copies a whole database, page for page. */

#include "base/file.h"
#include "store/internal.h"

#define BUSY_TIMEOUT 5000

static bool copy_pages(const char *from, const char *to, struct err *e)
{
	sqlite3 *source = NULL, *target = NULL;
	int status = sqlite3_open_v2(from, &source, SQLITE_OPEN_READWRITE, NULL);

	if (status == SQLITE_OK)
		status = sqlite3_open_v2(to, &target, SQLITE_OPEN_READWRITE, NULL);
	if (status == SQLITE_OK) {
		sqlite3_busy_timeout(source, BUSY_TIMEOUT);

		sqlite3_backup *backup = sqlite3_backup_init(target, "main", source, "main");

		status = backup ? sqlite3_backup_step(backup, -1) : sqlite3_errcode(target);
		sqlite3_backup_finish(backup);
	}
	sqlite3_close(target);
	sqlite3_close(source);
	return status == SQLITE_DONE ||
	       err_set(e, ERR_INTERNAL, "cannot copy the database: %s", sqlite3_errstr(status));
}

bool store_copy(const char *from, const char *to, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };

	/* An interrupted copy may have left its journal. */
	return tree_remove(arena_printf(&a, "%s-journal", to), e) &&
	       file_replace(to, "", 0, 0600, SURVIVES_POWER_LOSS, e) && copy_pages(from, to, e);
}
