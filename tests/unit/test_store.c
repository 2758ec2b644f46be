#include "base/digest.h"
#include "cloud/kind.h"
#include "expect.h"
#include "store/feed.h"

static struct txn begin(const char *path)
{
	struct store *store = store_open(path, e);

	expect_ok(store);
	expect_ok(store_begin(store, e));
	return (struct txn){ .store = store, .arena = a };
}

static int64_t add_cloud(struct txn *tx, const char *name)
{
	return sql_insert(tx, "INSERT INTO cloud (name, type) VALUES (?, 'local')", name);
}

static void rename_cloud(struct txn *tx, int64_t id, const char *name)
{
	sql_exec(tx, "UPDATE cloud SET name = ? WHERE id = ?", name, id);
}

/* "old>new" for each change, with - for no row. */
static const char *take(struct txn *tx)
{
	struct changes changes = feed_take(tx->store, a);
	struct strings texts = { 0 };

	for (const struct change *c = changes.items; c && c < changes.items + changes.count; c++)
		strings_add(a, &texts,
			    arena_printf(a, "%s>%s", str_or(row_text(c->before, "name"), "-"),
					 str_or(row_text(c->after, "name"), "-")));
	return strings_join(a, texts, " ");
}

static void commit_and_begin(struct txn *tx)
{
	expect_ok(store_commit(tx->store, e));
	expect_ok(store_begin(tx->store, e));
}

TEST(the_feed_has_one_net_change_for_each_row)
{
	struct txn tx = begin(":memory:");
	int64_t first = add_cloud(&tx, "a");
	int64_t second = add_cloud(&tx, "b");

	rename_cloud(&tx, first, "c");
	assert_string_equal(take(&tx), "->c ->b");
	rename_cloud(&tx, second, "d");
	sql_exec(&tx, "DELETE FROM cloud WHERE id = ?", second);
	assert_string_equal(take(&tx), "b>-");
	store_close(tx.store);
}

TEST(what_nets_to_nothing_is_no_change)
{
	struct txn tx = begin(":memory:");
	int64_t id = add_cloud(&tx, "a");
	commit_and_begin(&tx);

	rename_cloud(&tx, id, "a");
	rename_cloud(&tx, id, "b");
	rename_cloud(&tx, id, "a");
	sql_exec(&tx, "DELETE FROM cloud WHERE id = ?", add_cloud(&tx, "brief"));
	struct savepoint savepoint = txn_savepoint(&tx);
	add_cloud(&tx, "undone");
	assert_int_equal(feed_since(&tx, savepoint).count, 1);
	txn_undo(&tx, savepoint);

	assert_string_equal(take(&tx), "");
	assert_false(store_has_changes(tx.store));
	store_close(tx.store);
}

TEST(a_failure_sticks_and_undoes_its_savepoint)
{
	struct txn tx = begin(":memory:");
	add_cloud(&tx, "kept");

	struct savepoint savepoint = txn_savepoint(&tx);
	add_cloud(&tx, "lost");
	assert_int_equal(add_cloud(&tx, "kept"), 0);
	assert_null(sql_row(&tx, "SELECT * FROM cloud"));
	expect_refused(txn_keep(&tx, savepoint, e), "UNIQUE");

	struct txn next = { .store = tx.store, .arena = a };
	expect_strings(sql_strings(&next, "SELECT name FROM cloud"), "kept");
	assert_string_equal(take(&next), "->kept");
	store_close(tx.store);
}

TEST(nothing_commits_alone_after_the_transaction_is_lost)
{
	struct txn tx = begin(":memory:");

	store_abandon_for(tx.store, &(struct err){ ERR_INTERNAL, "the first cause" });
	store_abandon_for(tx.store, &(struct err){ ERR_INTERNAL, "what followed" });
	assert_int_equal(add_cloud(&tx, "stray"), 0);
	expect_refused(txn_ok(&tx, e), "the first cause");
	assert_true(store_has_changes(tx.store));
	expect_refused(store_commit(tx.store, e), "the first cause");
	store_close(tx.store);
}

TEST(text_stays_text)
{
	struct txn tx = begin(":memory:");
	const char *name = "'); DROP TABLE cloud; -- é?1";

	assert_string_equal(
		sql_text(&tx, "SELECT name FROM cloud WHERE id = ?", add_cloud(&tx, name)), name);
	assert_string_equal(sql_text(&tx, "SELECT ?", json("{'b': 1, 'a': 2}")),
			    "{\"a\":2,\"b\":1}");
	assert_true(sql_int(&tx, "SELECT ? IS NULL", sql_optional(0)));
	store_close(tx.store);
}

static void count_into(void *total, int64_t id)
{
	*(int64_t *)total += id;
}

TEST(a_trigger_fires_only_for_its_columns)
{
	static const struct trigger triggers[] = { { "cloud", "id", "definition type" }, { 0 } };
	struct txn tx = begin(":memory:");
	int64_t id = add_cloud(&tx, "a");
	int64_t fired = 0;

	take(&tx);
	rename_cloud(&tx, id, "b");
	triggers_fire(&tx, triggers, feed_take(tx.store, a).items, count_into, &fired);
	assert_int_equal(fired, 0);
	sql_exec(&tx, "UPDATE cloud SET type = 'lxd'");
	triggers_fire(&tx, triggers, feed_take(tx.store, a).items, count_into, &fired);
	assert_int_equal(fired, id);
	store_close(tx.store);
}

TEST(a_database_is_private_and_opens_again)
{
	struct txn tx = begin("state.db");
	add_cloud(&tx, "a");
	commit_and_begin(&tx);
	add_cloud(&tx, "uncommitted");
	store_close(tx.store);

	assert_int_equal(mode_of("state.db") & 0777, 0600);
	tx = begin("state.db");
	expect_strings(sql_strings(&tx, "SELECT name FROM cloud"), "a");
	store_close(tx.store);
}

TEST(a_newer_database_is_refused_untouched)
{
	struct txn tx = begin("state.db");
	sql_exec(&tx, "INSERT INTO migration (name) VALUES ('999-future.sql')");
	expect_ok(store_commit(tx.store, e));
	store_close(tx.store);

	const char *before = sha256_file(a, "state.db", e);
	expect_refused(store_open("state.db", e), "999-future.sql");
	assert_string_equal(sha256_file(a, "state.db", e), before);
}

TEST(sql_and_c_agree_on_the_shared_kinds_of_cloud_resource)
{
	struct txn tx = begin(":memory:");

	CLOUD_KIND_EACH (kind)
		assert_int_equal(
			sql_int(&tx, "SELECT ? IN " SHARED_CLOUD_KINDS, cloud_kind_text(kind)),
			cloud_kinds[kind].shared);
	store_close(tx.store);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(the_feed_has_one_net_change_for_each_row),
		CASE(what_nets_to_nothing_is_no_change),
		CASE(a_failure_sticks_and_undoes_its_savepoint),
		CASE(nothing_commits_alone_after_the_transaction_is_lost),
		CASE(text_stays_text),
		CASE(a_trigger_fires_only_for_its_columns),
		CASE(a_database_is_private_and_opens_again),
		CASE(a_newer_database_is_refused_untouched),
		CASE(sql_and_c_agree_on_the_shared_kinds_of_cloud_resource),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
