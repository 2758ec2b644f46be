/* Copies of the database, for backups. */
#pragma once

#include "store/store.h"

/* One consistent copy, made while others write. It blocks, and is safe on any thread. */
MUST_USE bool store_snapshot(const char *path, const char *copy, struct err *e);
/* As store_open, but it must exist and be intact, and no migration is applied. */
struct store *store_open_snapshot(const char *path, struct err *e);
