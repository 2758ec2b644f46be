#include "base/flags.h"
#include "expect.h"

struct options {
	const char *model;
	bool force, yes, storage;
	int64_t count;
	struct strings config;
	struct duration timeout;
};

static const struct flag flags[] = {
	{ "model", 'm', "Model to use", AT(struct options, model) },
	{ "force", 'f', "Go on", AT(struct options, force) },
	{ NULL, 'y', NULL, AT(struct options, yes) },
	{ "count", 'n', NULL, AT(struct options, count) },
	{ "config", 0, NULL, AT(struct options, config) },
	{ "timeout", 0, NULL, AT(struct options, timeout) },
	{ "storage", 0, "Disks", AT(struct options, storage), .unbuilt = true },
	{ 0 },
};

static struct options options;
static struct command_line line;

static bool parse(const char *words, size_t flags_end_after)
{
	options = (struct options){ .count = 1 };
	line = (struct command_line){ strings_split(a, words, " "), flags_end_after };
	return flags_parse(a, &line, &(struct flag_set){ flags, &options }, 1, e);
}

TEST(a_value_has_many_spellings)
{
	static const char *const spellings[] = { "--model a=b", "--model=a=b", "-m a=b", "-ma=b",
						 "-m=a=b",      "-fym a=b",    "--m a=b" };
	EACH_ROW (words, spellings) {
		expect_ok(parse(*words, 0));
		assert_string_equal(options.model, "a=b");
		assert_int_equal(line.positionals.count, 0);
	}
}

TEST(flags_mix_with_positionals)
{
	expect_ok(parse("web --config a --force=false - --config b --timeout 1m -h -- -n 2", 0));
	expect_strings(line.positionals, "web - -n 2");
	expect_strings(options.config, "a b");
	assert_false(options.force);
	assert_int_equal(options.count, 1);
	assert_int_equal(options.timeout.ms, 60000);
	assert_true(line.help);
}

TEST(flags_can_end_at_a_positional)
{
	expect_ok(parse("-y web/0 ls -f", 1));
	expect_strings(line.positionals, "web/0 ls -f");
	assert_true(options.yes);
	assert_false(options.force);
}

TEST(mistakes_name_the_flag)
{
	expect_refused(parse("--modle x", 0), "--modle; did you mean --model?");
	expect_refused(parse("-fz", 0), "not defined: -z");
	expect_refused(parse("--model", 0), "needs an argument: --model");
	expect_refused(parse("-n two", 0), "invalid value \"two\" for option -n");
	expect_refused(parse("--timeout=-1s", 0), "cannot be negative");
	assert_int_equal(e->code, ERR_USAGE);
	expect_refused(parse("--storage", 0), "--storage is not implemented");
}

TEST(help_lists_described_flags)
{
	struct buf help = { 0 };
	flags_describe(&help, flags);
	assert_string_equal(buf_finish(&help, a),
			    "  -m, --model VALUE              Model to use\n"
			    "  -f, --force                    Go on\n"
			    "      --storage                  Disks (not implemented)\n");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(a_value_has_many_spellings),    CASE(flags_mix_with_positionals),
		CASE(flags_can_end_at_a_positional), CASE(mistakes_name_the_flag),
		CASE(help_lists_described_flags),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
