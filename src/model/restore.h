/* What a restored database needs, given that agents and clouds went on after its backup. */
#pragma once

#include "store/sql.h"

/* More than any counter is expected to have advanced since the backup. */
#define RESTORE_GAP 1000

/* Every counter for names, as rows of (uuid, name, next). */
struct rows restore_read_counters(struct txn *tx);
/* `later` is those of the database that is being replaced, if it could be read. */
void restore_move_on(struct txn *tx, struct rows later);
