/* A copy of the database, as a backup holds it. */
#pragma once

#include "store/store.h"

/* As store_open, but it must exist and be intact, and no migration is applied. */
struct store *store_open_snapshot(const char *path, struct err *e);
