/*
 * A static SQLite brings full-text search, R-trees and trigonometry, which Geas does not use. The
 * link sends them here (see meson.build), and so leaves their code out of the binary.
 */

#include <math.h>
#include <sqlite3.h>

#include "base/attrs.h"

int store_skip_extension(sqlite3 *db);
double store_skip_function(void);

int store_skip_extension(UNUSED sqlite3 *db)
{
	return SQLITE_OK;
}

/* SQL sees NULL. */
double store_skip_function(void)
{
	return NAN;
}
