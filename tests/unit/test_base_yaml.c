#include "base/yaml.h"
#include "expect.h"

static json_t *parse(const char *text)
{
	return yaml_parse(a, text, strlen(text), "f.yaml", e);
}

static const struct yaml_node *nodes(const char *text)
{
	const struct yaml_node *root =
		yaml_read(a, (struct yaml_input){ "f.yaml", text, strlen(text) }, e);
	expect_ok(root);
	return root;
}

TEST(scalars_are_yaml_1_1)
{
	expect_json(parse("[yes, Off, n, ~, 'yes', !!str 1]"), "[true,false,false,null,'yes','1']");
	expect_json(parse("[0, 0755, 0x1F, 1_000, -0b11, 1e3, .5, !!float 2]"),
		    "[0,493,31,1000,-3,1000.0,0.5,2.0]");
	expect_json(parse("[1.2.3, 2026-01-31, .inf, 1e999, 0x, -, !!binary aGk=]"),
		    "['1.2.3','2026-01-31','.inf','1e999','0x','-','hi']");
	expect_json(parse("{1: a, no: b, 20.10: c}"), "{'1':'a','no':'b','20.10':'c'}");
	expect_json(parse("# nothing\n"), "null");
	assert_string_equal(nodes("20.10")->text, "20.10");
}

TEST(files_read_alike_however_they_were_saved)
{
	static const char *const files[] = {
		"név: |\n  日本\n  x\nb: 1\n",
		"\ufeffnév: |\r\n  日本\r\n  x\r\nb: 1\r\n",
		"név: |\r  日本\r  x\rb: 1",
		"\ufeff---\nnév: | # note\n  日本\n  x\nb: 1  \n\n...\n",
		"---\nnév: |\n  日本\n  x\nb: 1\n---\n",
	};
	EACH_ROW (text, files)
		expect_json(parse(*text), "{'név':'日本\\nx\\n','b':1}");
	static const char utf16[] = "\xff\xfek\0:\0 \0\xe9\0\r\0\n\0";
	expect_json(yaml_parse(a, utf16, sizeof utf16 - 1, "f.yaml", e), "{'k':'é'}");
}

TEST(own_keys_win_over_merged_ones)
{
	json_t *value =
		parse("p: &p {k: 1, l: [1]}\nq: &q {k: 2, m: 2}\nr: {m: 3, <<: [*p, *q]}\n");
	expect_json(at(value, "r"), "{'k':1,'l':[1],'m':3}");
	json_array_clear(at(value, "r/l"));
	expect_json(at(value, "p/l"), "[1]");
}

TEST(errors_give_file_line_and_cause)
{
	static const struct {
		const char *text, *error;
	} rows[] = {
		{ "a:\n\tb: 1\n", "f.yaml:2: found a tab" },
		{ "a:\n\u00a0\u00a0b: 1\n", "f.yaml:2: found a no-break space" },
		{ "a:\u00a01\nb: 2\n", "a no-break space (U+00A0) is on or just before" },
		{ "```yaml\na: 1\n```\n", "f.yaml:1: found a backquote" },
		{ "a: 1\nb: c: d\n", "f.yaml:2: mapping values are not allowed" },
		{ "a: \"open\nb: 1\n", "that starts on line 1" },
		{ "a: 1\nb: 2\na: 3\n", "f.yaml:3: \"a\" is already set on line 1" },
		{ "a: 1\nb: caf\xe9\n", "f.yaml:2: " },
		{ "a: &x [*x]\n", "f.yaml:1: *x names no anchor" },
		{ "a: \"\\0\"\n", "no NUL character" },
		{ "[a]: 1\n", "a key must be text" },
		{ "<<: 1\n", "<< needs a mapping" },
		{ "a: !!int x\n", "\"x\" is not a" },
		{ "a: 1\n---\nb: 2\n", "f.yaml:3: a second document" },
	};
	EACH_ROW (row, rows)
		expect_refused(parse(row->text), row->error);
}

TEST(nesting_and_aliases_are_bounded)
{
	size_t depth = YAML_MAX_DEPTH;
	expect_ok(parse(arena_printf(a, "%s1%s", repeated("[", depth), repeated("]", depth))));
	expect_refused(parse(repeated("[", 100000)), "levels of nesting");

	const char *bomb = arena_printf(a, "- &0 %s\n", repeated("x", 100 * KIB));
	for (int level = 0; level < 20; level++)
		bomb = arena_printf(a, "%s- &%d [*%d, *%d]\n", bomb, level + 1, level, level);
	expect_refused(parse(bomb), "MiB of text, with aliases expanded");
	assert_int_equal(e->code, ERR_LIMIT);
}

TEST(typed_reads_name_the_key)
{
	const struct yaml_node *root = nodes("count: '3'\nlist: [a, 1.10]\nkind: disk\n");
	const char *text;
	int64_t count = 0;
	struct strings list = { 0 };
	expect_ok(yaml_to_int(yaml_get(root, "count"), &count, e));
	expect_ok(yaml_to_int(yaml_get(root, "absent"), &count, e));
	assert_int_equal(count, 3);
	expect_ok(yaml_to_strings(a, yaml_get(root, "list"), &list, e));
	expect_strings(list, "a 1.10");
	expect_refused(yaml_to_int(yaml_get(root, "list"), &count, e),
		       "f.yaml:2: \"list\" must be a whole number, not a list");
	expect_refused(yaml_to_choice(yaml_get(root, "kind"), "block file", &text, e),
		       "f.yaml:3: \"kind\" must be block or file, not \"disk\"");
	expect_refused(yaml_require_text(root, "name", &text, e), "\"name\" is required");
}

TEST(output_has_jujus_layout)
{
	const json_t *value = json("{'w/10':[1,{'k':null}],'w/2':{},'t':'a\\nb\\n','v':'22.04',"
				   "'on':'\\u001b'}");
	assert_string_equal(
		yaml_format(a, value, YAML_SORTED),
		"\"on\": \"\\e\"\nt: |\n  a\n  b\nv: \"22.04\"\nw/2: {}\nw/10:\n- 1\n- k: null\n");
}

TEST(long_text_is_folded_and_times_and_lists_take_their_style)
{
	const json_t *value = json(
		"{'at':'2026-01-31T09:00:00.5Z','text':'2026-01-31T09:00:00+01:00','l':['a:1','b'],"
		"'utc':'2026-01-31 09:00:00Z','Z':'1000-1010','_':'2026-01-31',"
		"'m':'one two three four five six seven eight nine ten eleven twelve thirteen "
		"fourteen fifteen'}");
	struct buf out = { 0 };

	yaml_write_styled(&out, value, (struct yaml_style){ YAML_SORTED, "at", "l" });
	assert_string_equal(
		buf_finish(&out, a),
		"_: \"2026-01-31\"\nZ: 1000-1010\nat: 2026-01-31T09:00:00.5Z\nl: ['a:1', b]\n"
		"m: one two three four five six seven eight nine ten eleven twelve thirteen fourteen\n"
		"  fifteen\ntext: \"2026-01-31T09:00:00+01:00\"\nutc: 2026-01-31 09:00:00Z\n");
}

static const char *any_text(void)
{
	static const char *const pieces[] = {
		"word",   "é",      "😀",      " ",    "\n",  "\n",   "\r", "\t",  "#",  ":",
		"-",      "?",      "'",      "\"",   "\\",  "[",    "{",  ",",   "&",  "*",
		"!",      "|",      ">",      "%",    "~",   "no",   "0",  "1.5", "<<", "---",
		"\u2028", "\u00a0", "\ufeff", "\x1b", "...", "null", "_",
	};
	struct buf text = { 0 };
	for (uint64_t left = pick(5); left > 0; left--)
		buf_puts(&text, PICK(pieces));
	return buf_finish(&text, a);
}

static json_t *any_value(int depth)
{
	json_t *value;
	switch (pick(depth ? 8 : 6)) {
	case 0:
		return pick(2) ? json_null() : json_boolean(pick(2));
	case 1:
		return json_integer((int64_t)pick(UINT64_MAX));
	case 2:
		return json_real((double)pick(100000) + 1.0 / (double)(2 + pick(1000)));
	case 6:
		value = json_array();
		for (uint64_t left = pick(4); left > 0; left--)
			json_push(value, any_value(depth - 1));
		return value;
	case 7:
		value = json_object();
		for (uint64_t left = pick(4); left > 0; left--)
			json_put(value, any_text(), any_value(depth - 1));
		return value;
	default:
		return json_from_text(any_text());
	}
}

TEST(any_value_survives_writing)
{
	for (int i = 0; i < 10000; i++) {
		const json_t *value = json_keep(a, any_value(3));
		const json_t *again = parse(yaml_format(a, value, YAML_SORTED));
		assert_string_equal(canonical_or_error(again), json_canonical(a, value));
	}
}

TEST(any_text_is_read_or_refused_with_a_line)
{
	for (int i = 0; i < 5000; i++) {
		const char *text = arena_printf(a, "%s%s%s", any_text(), any_text(), any_text());
		assert_true(parse(text) || str_after(e->msg, "f.yaml:"));
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(scalars_are_yaml_1_1),
		CASE(files_read_alike_however_they_were_saved),
		CASE(own_keys_win_over_merged_ones),
		CASE(errors_give_file_line_and_cause),
		CASE(nesting_and_aliases_are_bounded),
		CASE(typed_reads_name_the_key),
		CASE(output_has_jujus_layout),
		CASE(long_text_is_folded_and_times_and_lists_take_their_style),
		CASE(any_value_survives_writing),
		CASE(any_text_is_read_or_refused_with_a_line),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
