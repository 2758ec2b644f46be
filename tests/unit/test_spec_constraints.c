#include "expect.h"
#include "spec/constraints.h"

static json_t *parse(const char *text)
{
	json_t *constraints = constraints_parse(a, text, e);
	expect_ok(constraints);
	return constraints;
}

TEST(text_becomes_the_api_form)
{
	expect_json(parse(" mem=1.5G\tcpu-cores=2 tags=a,^b instance-type=x\\ y root-disk="),
		    "{'mem':1536,'cores':2,'tags':['a','^b'],'instance-type':'x y','root-disk':0}");
	assert_string_equal(constraints_format(a, parse("mem=4G arch=arm64")),
			    "arch=arm64 mem=4096M");
}

TEST(mistakes_name_the_constraint)
{
	expect_refused(constraints_parse(a, "mem", e), "malformed constraint \"mem\"");
	expect_refused(constraints_parse(a, "core=2", e), "did you mean \"cores\"?");
	expect_refused(constraints_parse(a, "mem=lots", e), "bad \"mem\" constraint");
	expect_refused(constraints_parse(a, "cores=-1", e), "bad \"cores\" constraint");
	expect_refused(constraints_parse(a, "arch=z80", e), "not recognized; use one of amd64");
	expect_refused(constraints_parse(a, "cores=1 cpu-cores=2", e), "already set");
	expect_refused(constraints_check(a, json("{'tags':[1]}"), e), "a list of names");
	expect_refused(constraints_check(a, json("{'tags':['']}"), e), "a list of names");
	expect_refused(constraints_check(a, json("{'tags':['a,b']}"), e), "holds a separator");
	expect_refused(constraints_check(a, json("{'image-id':'a\\nb'}"), e), "holds a separator");
	expect_refused(constraints_check(a, json("{'mem':9007199254740993}"), e), "too large");
	expect_refused(constraints_parse(a, "image-id=a\\", e), "ends in a backslash");
	expect_json(constraints_check(a, json("{'mem':null,'cores':2}"), e), "{'cores':2}");
}

TEST(an_empty_value_cancels_an_inherited_one)
{
	expect_json(constraints_merge(a, parse("mem=4G cores=2 tags=a"), parse("mem= cores=4")),
		    "{'cores':4,'tags':['a']}");
}

TEST(satisfaction_depends_on_the_kind)
{
	assert_true(constraints_satisfy(parse("mem=4G tags=a,b zones=x"),
					parse("mem=2G tags=b zones=x,y")));
	assert_false(constraints_satisfy(parse("mem=1G"), parse("mem=2G")));
	assert_false(constraints_satisfy(parse("tags=a"), parse("tags=a,b")));
	assert_false(constraints_satisfy(parse("zones=x,y"), parse("zones=x")));
	assert_false(constraints_satisfy(NULL, parse("arch=amd64")));
}

static json_t *any_constraints(void)
{
	static const char *const choices[][3] = {
		{ "mem=", "mem=0.3G", "mem=2T" },
		{ "cores=0", "cores=2", "cpu-cores=8" },
		{ "arch=", "arch=amd64", "arch=s390x" },
		{ "tags=", "tags=a", "tags=a,^b" },
		{ "zones=", "zones=x\\ 1", "zones=x\\ 1,y" },
		{ "allocate-public-ip=", "allocate-public-ip=true", "allocate-public-ip=F" },
	};
	struct strings words = { 0 };
	EACH_ROW (row, choices)
		if (pick(2))
			strings_add(a, &words, PICK(*row));
	return parse(strings_join(a, words, " "));
}

TEST(any_constraints_survive_printing_and_merging)
{
	for (int i = 0; i < 1000; i++) {
		const json_t *general = any_constraints();
		const json_t *specific = any_constraints();
		assert_true(json_equal(parse(constraints_format(a, general)), general));
		assert_true(json_equal(constraints_check(a, general, e), general));
		const json_t *merged = constraints_merge(a, general, specific);
		assert_true(constraints_satisfy(merged, specific));
		assert_true(json_equal(constraints_merge(a, merged, specific), merged));
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(text_becomes_the_api_form),
		CASE(mistakes_name_the_constraint),
		CASE(an_empty_value_cancels_an_inherited_one),
		CASE(satisfaction_depends_on_the_kind),
		CASE(any_constraints_survive_printing_and_merging),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
