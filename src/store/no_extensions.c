/*
 * A static SQLite brings full-text search and R-trees, which Geas does not use. The link sends
 * their registration here (see meson.build), and so leaves their code out of the binary.
 */

#include <sqlite3.h>

#include "base/attrs.h"

int store_skip_extension(sqlite3 *db);

int store_skip_extension(UNUSED sqlite3 *db)
{
	return SQLITE_OK;
}
