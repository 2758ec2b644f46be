/* Memory, strings, errors, JSON and the decoder of fields. */
#include <errno.h>

#include "base/buf.h"
#include "base/digest.h"
#include "base/fields.h"
#include "base/random.h"
#include "base/suggest.h"
#include "expect.h"

static struct buf released;

static void note_release(void *name)
{
	buf_puts(&released, name);
}

TEST(an_arena_releases_newest_first_and_only_once)
{
	struct arena own = { 0 };
	arena_defer(&own, note_release, "1");
	arena_defer(&own, note_release, "2");
	arena_free(&own);
	arena_free(&own);
	assert_string_equal(buf_finish(&released, a), "21");
}

TEST(an_array_keeps_its_items_as_it_grows)
{
	size_t *items = NULL;
	size_t count = 0;
	for (size_t i = 0; i < 5000; i++) {
		ARENA_PUSH(a, items, count, i);
		size_t size = pick(6000);
		memset(arena_alloc(a, size), 0xff, size);
	}
	for (size_t i = 0; i < count; i++)
		assert_int_equal(items[i], i);
}

TEST(a_buffer_stays_terminated)
{
	SCOPED(buf_free) struct buf b = { 0 };
	buf_clear(&b);
	assert_string_equal(buf_text(&b), "");
	buf_printf(&b, "%s-%d", repeated("x", 200), 42);
	buf_drop_front(&b, 199);
	assert_string_equal(b.data, "x-42");
	buf_truncate(&b, 2);
	buf_truncate(&b, 100);
	assert_string_equal(b.data, "x-");
}

TEST(integers_are_whole_and_in_range)
{
	static const char *const bad[] = { NULL,  "",    " 1", "1 ",
					   "1.0", "0x1", "-",  "9223372036854775808" };
	int64_t value = 7;
	EACH_ROW (text, bad)
		assert_false(str_to_int(*text, &value));
	assert_int_equal(value, 7);
	assert_true(str_to_int("-9223372036854775808", &value));
	assert_true(value == INT64_MIN);
}

TEST(lists_split_and_sort)
{
	struct strings list = strings_split(a, ",web/10,, web/2 db/1,", ", ");
	strings_sort(list);
	expect_strings(list, "db/1 web/10 web/2");
	strings_sort_natural(list);
	expect_strings(list, "db/1 web/2 web/10");
	assert_int_equal(strings_split(a, NULL, ",").count, 0);
	assert_string_equal(str_trim(a, str_skip_bom("\ufeff\t é \r\n")), "é");
}

TEST(utf8_repair_touches_only_bad_bytes)
{
	static const char *const rows[][2] = {
		{ "é日😀", "é日😀" },     { "\xc0\xaf", "??" },           { "\xed\xa0\x80", "???" },
		{ "x\xe6\x97", "x??" }, { "\xf4\x90\x80\x80", "????" }, { "\xe9té", "?té" },
	};
	EACH_ROW (row, rows) {
		char *text = arena_strdup(a, (*row)[0]);
		assert_int_equal(utf8_valid(text, strlen(text)), str_eq(text, (*row)[1]));
		utf8_repair(text, strlen(text));
		assert_string_equal(text, (*row)[1]);
	}
}

TEST(errors_gain_context_and_keep_their_code)
{
	errno = ENOENT;
	err_errno(e, "reading %s", "x");
	err_wrap(e, "starting");
	assert_string_equal(e->msg, "starting: reading x: No such file or directory");
	assert_string_equal(err_code_name(e->code), "not found");
	assert_int_equal(err_code_parse("not found"), ERR_NOT_FOUND);
	assert_int_equal(err_code_parse(""), ERR_INTERNAL);
	assert_string_equal(err_code_name(ERR_WAIT), "");
}

TEST(a_long_error_stays_valid_text)
{
	err_set(e, ERR_NOT_VALID, "%s", repeated("é", 2000));
	assert_true(utf8_valid(e->msg, strlen(e->msg)));
	err_wrap(e, "again %s", e->msg);
	assert_true(utf8_valid(e->msg, strlen(e->msg)));
	assert_true(strlen(e->msg) > sizeof e->msg - 8);
}

TEST(a_long_error_keeps_its_first_cause)
{
	errno = ENOSPC;
	err_errno(e, "writing %s", repeated("x", 5000));
	err_wrap(e, "deploying %s", repeated("y", 5000));
	assert_non_null(str_after(e->msg, "deploying y"));
	assert_true(str_ends_with(e->msg, "x: No space left on device"));
}

TEST(json_prints_reals_exactly_and_briefly)
{
	assert_string_equal(json_text(a, json("{'b':0.1,'a':[1,2.0]}")),
			    "{\"b\":0.1,\"a\":[1,2.0]}");
	assert_string_equal(json_canonical(a, json("{'b':1,'a':2}")), "{\"a\":2,\"b\":1}");
	for (int i = 0; i < 1000; i++) {
		json_t *real =
			json_keep(a, json_real((double)pick(1000000) / (double)(1 + pick(999))));
		assert_true(json_equal(json(json_text(a, real)), real));
	}
	expect_refused(json_parse(a, "{\n,", 3, e), "line 2");
}

/* Stored rows were written by jansson, and equal values must still give equal text. */
TEST(json_is_written_as_jansson_writes_it)
{
	json_t *value = json("{'z':[null,true,false,[],{}],'é':{'b':-7,'a':0},'':10}");
	char ascii[128];
	for (size_t i = 0; i < sizeof ascii; i++)
		ascii[i] = (char)i;
	json_put(value, "\"\n\x01", json_stringn(ascii, sizeof ascii));
	assert_int_equal(json_quoted_length(ascii, sizeof ascii),
			 strlen(json_text(a, json_object_get(value, "\"\n\x01"))));
	json_put_int(value, "least", INT64_MIN);
	json_put_int(value, "most", INT64_MAX);

	assert_string_equal(json_text(a, value),
			    arena_defer(a, free, json_dumps(value, JSON_COMPACT)));
	assert_string_equal(json_canonical(a, value),
			    arena_defer(a, free, json_dumps(value, JSON_COMPACT | JSON_SORT_KEYS)));

	json_t *holder = json_keep(a, json_pack("[o]", json_freeze(value)));
	assert_string_equal(json_text(a, holder), arena_printf(a, "[%s]", json_text(a, value)));
	json_array_set_new(holder, 0, json_freeze_pieces((const char *[]){ "{", "}", NULL }));
	assert_string_equal(json_text(a, holder), "[{}]");
}

static void expect_read_as_by_jansson(struct arena *scratch, const char *text, size_t length)
{
	const json_t *ours = json_parse(scratch, text, length, e);
	const json_t *theirs = json_keep(scratch, json_loadb(text, length, JSON_DECODE_ANY, NULL));

	assert_int_equal(ours != NULL, theirs != NULL);
	if (ours)
		assert_string_equal(json_text(scratch, ours), json_text(scratch, theirs));
}

TEST(json_is_read_as_jansson_reads_it)
{
	static const char sample[] =
		" {\"a\\n\":{\"\\u00e9\\\"\":\"\\ud83d\\uDE00\\u20ac\\/\\b é\"},\"a\\n\":[true,false,null,[],{}],"
		"\"n\":[0,-0,10,-7,1.5e3,9223372036854775807],\"\":\"plain text, and long\"}\n";
	static const char strange[] = "\"\\u0d8,:[]{}e.- \t\x01\xff\xc3";

	for (size_t at = 0; at < sizeof sample; at++) {
		SCOPED(arena_free) struct arena scratch = { 0 };
		char *changed = arena_strdup(&scratch, sample);

		expect_read_as_by_jansson(&scratch, arena_strndup(&scratch, sample, at), at);
		for (size_t i = 0; i < sizeof strange - 1; i++) {
			changed[at] = strange[i];
			expect_read_as_by_jansson(&scratch, changed, sizeof sample - 1);
		}
	}
	for (size_t depth = JSON_PARSER_MAX_DEPTH; depth <= JSON_PARSER_MAX_DEPTH + 1; depth++) {
		char *nested = memset(arena_alloc(a, 2 * depth), ']', 2 * depth);

		expect_read_as_by_jansson(a, memset(nested, '[', depth), 2 * depth);
	}

	struct buf escaped = { 0 };
	for (int i = 0; i < 3000; i++)
		buf_puts(&escaped, i % 7 ? "\\t" : "x\\ud83d\\ude00");

	const char *text = arena_printf(a, "\"%s\"", buf_finish(&escaped, a));
	expect_read_as_by_jansson(a, text, strlen(text));
	assert_non_null(json_parse_bounded(a, "[1,[2]]", 7, 4, e));
	expect_refused(json_parse_bounded(a, "[1,[2]]", 7, 3, e), "limit of 3 values");
}

TEST(json_splits_at_frozen_values_wherever_the_bound_falls)
{
	json_t *value = json_keep(a, json_pack("{s:[o, i, o], s:s}", "a", json_freeze(json("[1]")),
					       2, json_freeze(json("{'b':3}")), "c", "d"));
	const char *whole = json_text(a, value);

	for (size_t most = 1; most <= strlen(whole); most++) {
		SCOPED(buf_free) struct buf text = { 0 };
		size_t length;
		const json_t *parts =
			json_keep(a, json_write_or_split(&text, value, most, &length));

		assert_int_equal(parts != NULL, most < strlen("{'a':[[1],2,{'b':3}"));
		JSON_EACH (part, parts)
			json_write(&text, part);
		assert_string_equal(buf_text(&text), whole);
		assert_int_equal(length, strlen(whole));
	}
}

TEST(json_loses_nothing_to_bad_utf8)
{
	json_t *object = json("{}");
	json_put_text(object, "k\xff", "v\xff");
	json_put_nonempty(object, "empty", "");
	expect_json(object, "{'k?':'v?'}");
}

struct order {
	const char *name;
	int64_t count;
	struct strings tags;
	struct duration wait;
	json_t *storage;
};

static const struct field order_fields[] = {
	{ "name", AT(struct order, name), .required = true },
	{ "count", AT(struct order, count) },
	{ "tags", AT(struct order, tags) },
	{ "wait", AT(struct order, wait) },
	{ "storage", AT(struct order, storage), .unbuilt = true },
	{ 0 },
};

TEST(fields_decode_as_go_does)
{
	struct order order = { .count = 3 };
	const json_t *sent = json("{'NAME':'x','count':null,'tags':['p','q'],'wait':2000000000,"
				  "'storage':{},'other':1}");
	expect_ok(fields_decode(a, sent, order_fields, &order, e));
	assert_string_equal(order.name, "x");
	assert_int_equal(order.count, 3);
	expect_strings(order.tags, "p q");
	assert_int_equal(order.wait.ms, 2000);
}

TEST(a_bad_field_is_named)
{
	static const struct {
		const char *sent, *error;
	} rows[] = {
		{ "[]", "expected an object" },
		{ "{'name':null}", "\"name\" is required" },
		{ "{'name':'x','count':'1'}", "\"count\" must be an integer" },
		{ "{'name':'x','tags':['p',1]}", "\"tags\" must be a list of strings" },
		{ "{'name':'x','storage':{'d':1}}", "\"storage\" is not implemented" },
	};
	struct order order;
	EACH_ROW (row, rows)
		expect_refused(fields_decode(a, json(row->sent), order_fields, &order, e),
			       row->error);
}

TEST(suggestions_are_close_or_absent)
{
	struct strings commands = strings_split(a, "status deploy destroy", " ");
	assert_string_equal(suggest("stauts", commands), "status");
	assert_string_equal(suggest_hint(a, "deplo", commands), "; did you mean \"deploy\"?");
	assert_null(suggest("bootstrap", commands));
	assert_null(suggest(repeated("s", 500), commands));
}

TEST(digests_match_the_published_vectors)
{
	const char *abc = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
	assert_string_equal(sha256_hex(a, "abc", 3), abc);
	assert_true(sha256_hex_valid(abc));
	assert_false(sha256_hex_valid(abc + 1));
	put_file("million", repeated("a", 1000000));
	assert_string_equal(sha256_file(a, "million", e),
			    "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0");
	expect_refused(sha256_file(a, ".", e), "Is a directory");
}

static void fill_with_ones(UNUSED struct random *source, void *bytes, size_t length)
{
	memset(bytes, 0xff, length);
}

TEST(uuids_are_version_4_and_secrets_differ)
{
	assert_string_equal(random_uuid(&(struct random){ fill_with_ones }, a),
			    "ffffffff-ffff-4fff-bfff-ffffffffffff");
	assert_string_not_equal(random_secret(random_system(), a),
				random_secret(random_system(), a));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(an_arena_releases_newest_first_and_only_once),
		CASE(an_array_keeps_its_items_as_it_grows),
		CASE(a_buffer_stays_terminated),
		CASE(integers_are_whole_and_in_range),
		CASE(lists_split_and_sort),
		CASE(utf8_repair_touches_only_bad_bytes),
		CASE(errors_gain_context_and_keep_their_code),
		CASE(a_long_error_stays_valid_text),
		CASE(a_long_error_keeps_its_first_cause),
		CASE(json_prints_reals_exactly_and_briefly),
		CASE(json_is_written_as_jansson_writes_it),
		CASE(json_is_read_as_jansson_reads_it),
		CASE(json_splits_at_frozen_values_wherever_the_bound_falls),
		CASE(json_loses_nothing_to_bad_utf8),
		CASE(fields_decode_as_go_does),
		CASE(a_bad_field_is_named),
		CASE(suggestions_are_close_or_absent),
		CASE(digests_match_the_published_vectors),
		CASE(uuids_are_version_4_and_secrets_differ),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
