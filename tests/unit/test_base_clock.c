#include "base/clock.h"
#include "expect.h"

static int64_t duration(const char *text)
{
	int64_t ms = 0;
	expect_ok(duration_parse(text, &ms, e));
	return ms;
}

TEST(durations_use_go_syntax)
{
	static const struct {
		const char *text;
		int64_t ms;
	} rows[] = {
		{ "0", 0 },
		{ "0s", 0 },
		{ "300ms", 300 },
		{ "1.1s", 1100 },
		{ ".5m", 30000 },
		{ "1ns", 1 },
		{ "1500µs", 2 },
		{ "-2s", -2000 },
		{ "+1h", HOUR },
		{ "2h45m", 165 * MINUTE },
		{ "600000.06m", 36000003600 },
	};
	EACH_ROW (row, rows)
		assert_int_equal(duration(row->text), row->ms);

	static const char *const bad[] = { "",     "-",   "5",      "s",    "1d",
					   "1e3s", "1 s", "1.2.3s", "0x1s", "9999999h" };
	int64_t ms;
	EACH_ROW (text, bad)
		expect_refused(duration_parse(*text, &ms, e), "invalid duration");
}

TEST(durations_print_briefly)
{
	assert_string_equal(duration_format(a, 0), "0s");
	assert_string_equal(duration_format(a, 250), "250ms");
	assert_string_equal(duration_format(a, 125 * SECOND), "2m5s");
	assert_string_equal(duration_format(a, -3 * HOUR), "-3h");
}

TEST(any_duration_survives_printing)
{
	for (int i = 0; i < 5000; i++) {
		int64_t ms = (int64_t)pick((uint64_t)2 << pick(42));
		assert_int_equal(duration(duration_format(a, ms)), ms);
		assert_int_equal(duration(duration_format(a, -ms)), -ms);
		assert_int_equal(duration(arena_printf(a, "%.3fs", (double)ms / 1000)), ms);
	}
}

TEST(times_are_rfc_3339)
{
	int64_t time;
	assert_true(time_parse("2026-01-31T10:30:00.250999+01:30", &time));
	assert_string_equal(time_format(a, time), "2026-01-31T09:00:00.250Z");
	assert_string_equal(time_format(a, -1), "1969-12-31T23:59:59.999Z");

	static const char *const bad[] = { NULL,
					   "",
					   "2026-01-31",
					   "2026-01-31T09:00:00",
					   "2026-02-30T09:00:00Z",
					   "2026-01-31T09:00:00Zx" };
	EACH_ROW (text, bad)
		assert_false(time_parse(*text, &time));
}

TEST(any_time_survives_printing)
{
	for (int i = 0; i < 2000; i++) {
		int64_t time = (int64_t)pick(DAY * 365 * 200);
		int64_t again = 0;
		assert_true(time_parse(time_format(a, time), &again));
		assert_int_equal(again, time);
	}
}

TEST(backoff_doubles_up_to_its_limit)
{
	assert_int_equal(backoff(1, 5, 300), 5);
	assert_int_equal(backoff(4, 5, 300), 40);
	assert_int_equal(backoff(INT64_MAX, 5, 300), 300);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(durations_use_go_syntax),        CASE(durations_print_briefly),
		CASE(any_duration_survives_printing), CASE(times_are_rfc_3339),
		CASE(any_time_survives_printing),     CASE(backoff_doubles_up_to_its_limit),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
