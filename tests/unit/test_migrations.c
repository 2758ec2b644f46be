/* Migrations of the kinds that have lost data. This schema takes the place of the real one. */

#include "base/embedded.h"
#include "expect.h"
#include "store/internal.h"

#define PARENT "(id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT)"

const struct embedded_file schema_files[] = {
	{ "first", "CREATE TABLE parent " PARENT ";"
		   "CREATE TABLE child (parent_id INTEGER REFERENCES parent ON DELETE CASCADE);"
		   "INSERT INTO parent (name) VALUES ('kept'), ('removed');"
		   "INSERT INTO child VALUES (1);"
		   "DELETE FROM parent WHERE id = 2" },
	{ "empty", "DELETE FROM child; DELETE FROM parent" },
	{ "rebuild", "CREATE TABLE rebuilt " PARENT ";"
		     "INSERT INTO rebuilt SELECT * FROM parent;"
		     "DROP TABLE parent;"
		     "ALTER TABLE rebuilt RENAME TO parent" },
	{ "widen", "ALTER TABLE parent ADD COLUMN zone TEXT DEFAULT 'none'" },
	{ "orphan", "DELETE FROM parent" },
	{ 0 },
};

static void close_store(void *store)
{
	store_close(store);
}

/* Opens a database that has had the first migration with those too. */
static struct store *migrate(const char *names)
{
	struct strings first = strings_split(a, "first", " "), later = strings_split(a, names, " ");

	store_close(store_open_at("state.db", &first, e));
	return arena_defer(a, close_store, store_open_at("state.db", &later, e));
}

static struct txn begin_after(const char *names)
{
	struct store *store = migrate(names);

	expect_ok(store);
	expect_ok(store_begin(store, e));
	return (struct txn){ .store = store, .arena = a };
}

TEST(a_rebuilt_table_keeps_its_children_and_still_cascades)
{
	struct txn tx = begin_after("rebuild");

	assert_int_equal(sql_int(&tx, "SELECT count(*) FROM child"), 1);
	assert_int_equal(sql_exec(&tx, "DELETE FROM parent"), 1);
	assert_int_equal(sql_int(&tx, "SELECT count(*) FROM child"), 0);
}

TEST(a_rebuilt_table_gives_no_id_twice)
{
	struct txn tx = begin_after("rebuild");

	assert_int_equal(sql_insert(&tx, "INSERT INTO parent (name) VALUES ('new')"), 3);
}

TEST(nor_does_one_that_was_empty)
{
	struct txn tx = begin_after("empty rebuild");

	assert_int_equal(sql_insert(&tx, "INSERT INTO parent (name) VALUES ('new')"), 3);
}

TEST(an_added_column_has_its_default_in_the_feed)
{
	struct txn tx = begin_after("widen");

	assert_int_equal(sql_exec(&tx, "UPDATE parent SET name = 'kept'"), 1);
	assert_false(store_has_changes(tx.store));
}

TEST(clearing_an_added_column_is_a_change)
{
	struct txn tx = begin_after("widen");

	sql_exec(&tx, "UPDATE parent SET zone = NULL");
	assert_true(store_has_changes(tx.store));
}

TEST(a_migration_that_leaves_orphans_is_undone)
{
	expect_refused(migrate("orphan"), "migration orphan: a row of child has lost its parent");

	struct txn tx = begin_after("first");
	assert_int_equal(sql_int(&tx, "SELECT count(*) FROM parent"), 1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(a_rebuilt_table_keeps_its_children_and_still_cascades),
		CASE(a_rebuilt_table_gives_no_id_twice),
		CASE(nor_does_one_that_was_empty),
		CASE(an_added_column_has_its_default_in_the_feed),
		CASE(clearing_an_added_column_is_a_change),
		CASE(a_migration_that_leaves_orphans_is_undone),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
