/*
 * SQL inside the store's open transaction:
 *
 *   const struct row *unit = sql_row(tx, "SELECT * FROM unit WHERE name = ?", name);
 *
 * Statements are cached by address, so each must be a literal. Arguments are integers, text or
 * JSON, and a NULL pointer is SQL's NULL.
 *
 * A failure sticks to the `txn`: later statements do nothing and find nothing, and the savepoint
 * cannot be kept. So rules need not check each statement.
 */
#pragma once

#include "base/random.h"
#include "store/row.h"
#include "store/store.h"

struct change;

/* All that a rule may use. It has no other clock and no other source of chance. */
struct txn {
	struct store *store;
	struct arena *arena; /* owns the rows */
	int64_t now;         /* the date */
	struct random *random;
	int64_t uptime;     /* the clock of deadlines: see model/core/uptime.h */
	struct err failure; /* its code is ERR_NONE until a statement fails */
	size_t bytes_read;
	int64_t other_model_id; /* with ERR_WAIT: a change in that model may end the wait too */
	int64_t first_new_machine_id; /* of those that this request has added, or 0 */

	/* Optional: sees each row that a statement has changed, and may fail the statement. */
	bool (*vet)(struct txn *tx, const struct change *change, struct err *e);
	size_t bytes_stored, additions; /* for that to count */
};

struct savepoint {
	size_t feed_length;
};

struct savepoint txn_savepoint(struct txn *tx);
/* False, and rolled back, if a statement has failed. */
MUST_USE bool txn_keep(struct txn *tx, struct savepoint savepoint, struct err *e);
void txn_undo(struct txn *tx, struct savepoint savepoint);
/* False, with the cause, if a statement has failed. That outranks what a rule made of it. */
MUST_USE bool txn_ok(const struct txn *tx, struct err *e);

/* The bytes of text that have been read or written so far. Work on large values shows in this. */
size_t sql_traffic(const struct store *store);

/* The traffic after which work that can be divided should let others have their turn. */
#define SQL_SLICE_BYTES (2 * MIB)
/* Runs the statement with each row's id, for one slice of traffic. False if rows are left. */
bool sql_exec_slice(struct txn *tx, const char *statement, struct rows rows);

/* It moves when a row changes, and back when that is undone. */
size_t sql_rows_written(const struct txn *tx);

#define sql_exec(tx, ...) sql_run_exec(tx, SQL_QUERY(__VA_ARGS__))     /* rows matched */
#define sql_insert(tx, ...) sql_run_insert(tx, SQL_QUERY(__VA_ARGS__)) /* the new id */
#define sql_rows(tx, ...) sql_run(tx, SQL_QUERY(__VA_ARGS__), SIZE_MAX)
#define sql_row(tx, ...) sql_run_row(tx, SQL_QUERY(__VA_ARGS__)) /* the first, or NULL */
/* The first rows, until their texts come to `bytes`. Sets `*cut` if there may be more. */
#define sql_rows_within(tx, bytes, cut, ...) sql_run_within(tx, SQL_QUERY(__VA_ARGS__), bytes, cut)
/* The first column of the first row; 0 or NULL if there is none. */
#define sql_int(tx, ...) sql_run_int(tx, SQL_QUERY(__VA_ARGS__))
#define sql_text(tx, ...) sql_run_text(tx, SQL_QUERY(__VA_ARGS__))
/* The first column of every row. */
#define sql_strings(tx, ...) sql_run_strings(tx, SQL_QUERY(__VA_ARGS__))

/* The rows are read first, so the body may write. */
#define SQL_EACH(item, tx, ...) ROWS_EACH (item, sql_rows(tx, __VA_ARGS__))

/* An id or a time as an argument, where 0 stands for NULL. */
static inline struct sql_value sql_optional(int64_t value)
{
	return (struct sql_value){ value ? SQL_INTEGER : SQL_NULL, .integer = value };
}

/* What the macros above are made of. */

struct sql_query {
	const struct sql_value *values; /* the statement's text, then its arguments */
	size_t count;
};

struct rows sql_run(struct txn *tx, struct sql_query query, size_t limit);
struct rows sql_run_within(struct txn *tx, struct sql_query query, size_t bytes, bool *cut);
int64_t sql_run_exec(struct txn *tx, struct sql_query query);
int64_t sql_run_insert(struct txn *tx, struct sql_query query);
const struct row *sql_run_row(struct txn *tx, struct sql_query query);
int64_t sql_run_int(struct txn *tx, struct sql_query query);
const char *sql_run_text(struct txn *tx, struct sql_query query);
struct strings sql_run_strings(struct txn *tx, struct sql_query query);

static inline struct sql_value sql_from_integer(int64_t integer)
{
	return (struct sql_value){ SQL_INTEGER, .integer = integer };
}

static inline struct sql_value sql_from_text(const char *text)
{
	return (struct sql_value){ text ? SQL_TEXT : SQL_NULL, .text = text };
}

static inline struct sql_value sql_from_json(const json_t *json)
{
	return (struct sql_value){ json ? SQL_JSON : SQL_NULL, .json = json };
}

static inline struct sql_value sql_from_value(struct sql_value value)
{
	return value;
}

/* clang-format off */
#define SQL_VALUE(x)                               \
	_Generic((x),                              \
		 char *: sql_from_text,            \
		 const char *: sql_from_text,      \
		 json_t *: sql_from_json,          \
		 const json_t *: sql_from_json,    \
		 struct sql_value: sql_from_value, \
		 default: sql_from_integer)(x)

#define SQL_1(x) SQL_VALUE(x)
#define SQL_2(x, ...) SQL_VALUE(x), SQL_1(__VA_ARGS__)
#define SQL_3(x, ...) SQL_VALUE(x), SQL_2(__VA_ARGS__)
#define SQL_4(x, ...) SQL_VALUE(x), SQL_3(__VA_ARGS__)
#define SQL_5(x, ...) SQL_VALUE(x), SQL_4(__VA_ARGS__)
#define SQL_6(x, ...) SQL_VALUE(x), SQL_5(__VA_ARGS__)
#define SQL_7(x, ...) SQL_VALUE(x), SQL_6(__VA_ARGS__)
#define SQL_8(x, ...) SQL_VALUE(x), SQL_7(__VA_ARGS__)
#define SQL_9(x, ...) SQL_VALUE(x), SQL_8(__VA_ARGS__)
#define SQL_10(x, ...) SQL_VALUE(x), SQL_9(__VA_ARGS__)
#define SQL_11(x, ...) SQL_VALUE(x), SQL_10(__VA_ARGS__)
#define SQL_12(x, ...) SQL_VALUE(x), SQL_11(__VA_ARGS__)
#define SQL_13(x, ...) SQL_VALUE(x), SQL_12(__VA_ARGS__)
#define SQL_14(x, ...) SQL_VALUE(x), SQL_13(__VA_ARGS__)

#define SQL_PICK(a, b, c, d, e, f, g, h, i, j, k, l, m, n, count, ...) count
#define SQL_COUNT(...) SQL_PICK(__VA_ARGS__, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)
#define SQL_PASTE(count) SQL_##count
#define SQL_VALUES(count) SQL_PASTE(count)
#define SQL_QUERY(...)                                                                        \
	((struct sql_query){                                                                  \
		(const struct sql_value[]){ SQL_VALUES(SQL_COUNT(__VA_ARGS__))(__VA_ARGS__) }, \
		SQL_COUNT(__VA_ARGS__) })
/* clang-format on */
