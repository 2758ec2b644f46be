/*
 * Rows as a cluster stores them, whatever their table. The key is TABLE/ROWID. The content is each
 * column in order: `-` for NULL, `iNUMBER,` for an integer, and `tLENGTH,BYTES` for text.
 *
 * Later releases read this, so its form is fixed.
 */
#pragma once

#include "store/internal.h"

struct packed_row {
	const char *key;
	const char *content; /* NULL for a row that has gone */
};

struct packed_row row_pack(struct arena *a, const char *table, int64_t rowid,
			   const struct row *row);

/* Every row of an open transaction's database. The packed row is borrowed. */
typedef bool packed_row_reader(void *context, struct packed_row row, struct err *e);
MUST_USE bool rows_pack_all(struct store *store, packed_row_reader *reader, void *context,
			    struct err *e);

/* Fills a store that has its schema and nothing else, in one transaction. */
struct unpacker;

struct unpacker *unpacker_start(struct arena *a, struct store *store, struct err *e);
MUST_USE bool unpacker_add(struct unpacker *unpacker, struct packed_row row, struct err *e);
/* `counters` is from counters_pack. */
MUST_USE bool unpacker_finish(struct unpacker *unpacker, const char *counters, struct err *e);

/* The AUTOINCREMENT counters, whose changes the feed never sees, as a JSON object. */
const char *counters_pack(struct txn *tx);
