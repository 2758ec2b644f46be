#include "base/clock.h"

#include <ctype.h>
#include <math.h>
#include <time.h>

#include "base/buf.h"
#include "base/str.h"

#define LONGEST_DURATION (DAY * 365 * 290) /* what fits in Go's nanoseconds */

static int64_t read_clock(clockid_t clock)
{
	struct timespec now;
	clock_gettime(clock, &now);
	return now.tv_sec * SECOND + now.tv_nsec / 1000000;
}

int64_t clock_wall(void)
{
	return read_clock(CLOCK_REALTIME);
}

int64_t clock_steady(void)
{
	return read_clock(CLOCK_BOOTTIME);
}

char *time_format(struct arena *a, int64_t time)
{
	int64_t fraction = (time % SECOND + SECOND) % SECOND;
	time_t seconds = (time - fraction) / SECOND;
	struct tm parts = { 0 };
	char text[40] = "";
	gmtime_r(&seconds, &parts);
	strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%S", &parts);
	return arena_printf(a, "%s.%03dZ", text, (int)fraction);
}

char *time_format_seconds(struct arena *a, int64_t time)
{
	const char *exact = time_format(a, time);
	return arena_printf(a, "%.*sZ", (int)strcspn(exact, "."), exact);
}

bool time_parse(const char *text, int64_t *time)
{
	struct tm parts = { 0 };
	const char *rest = text ? strptime(text, "%Y-%m-%dT%H:%M:%S", &parts) : NULL;
	if (!rest)
		return false;
	int64_t fraction = 0;
	if (*rest == '.') {
		rest++;
		for (int64_t weight = 100; isdigit((unsigned char)*rest); weight /= 10)
			fraction += (*rest++ - '0') * weight;
	}
	struct tm zone = { 0 };
	rest = strptime(rest, "%z", &zone);
	if (!rest || *rest)
		return false;
	/* timegm moves a day that the month lacks into the next month. */
	struct tm date = { .tm_year = parts.tm_year,
			   .tm_mon = parts.tm_mon,
			   .tm_mday = parts.tm_mday };
	timegm(&date);
	if (date.tm_mon != parts.tm_mon)
		return false;
	*time = (timegm(&parts) - zone.tm_gmtoff) * SECOND + fraction;
	return true;
}

/* Adds one "1.5h" to the total and returns what follows it, or NULL. */
static const char *parse_term(const char *text, double *total)
{
	static const struct {
		const char *name;
		double ms;
	} units[] = {
		{ "ns", 1e-6 }, { "us", 1e-3 }, { "µs", 1e-3 }, { "ms", 1 },
		{ "s", 1e3 },   { "m", 6e4 },   { "h", 3.6e6 },
	};
	size_t digits = strspn(text, "0123456789.");
	char *end;
	double amount = strtod(text, &end);
	if (digits == 0 || end != text + digits)
		return NULL;
	for (size_t i = 0; i < COUNT_OF(units); i++) {
		const char *rest = str_after(end, units[i].name);
		if (rest) {
			*total += amount * units[i].ms;
			return rest;
		}
	}
	return NULL;
}

bool duration_parse(const char *text, int64_t *ms, struct err *e)
{
	bool negative = *text == '-';
	const char *rest = text + (negative || *text == '+');
	double total = 0;
	if (!str_eq(rest, "0")) {
		do
			rest = parse_term(rest, &total);
		while (rest && *rest);
	}
	if (!rest || total > (double)LONGEST_DURATION)
		return err_set(e, ERR_NOT_VALID,
			       "invalid duration \"%s\"; write it like 500ms, 30s or 1h15m", text);
	/* The margin keeps 1.1s, which is not exact in binary, at 1100. */
	int64_t whole = (int64_t)ceil(total * (1 - 1e-15));
	*ms = negative ? -whole : whole;
	return true;
}

char *duration_format(struct arena *a, int64_t ms)
{
	if (ms < 0)
		return arena_printf(a, "-%s", duration_format(a, -max_i64(ms, -INT64_MAX)));
	if (ms < SECOND)
		return ms ? arena_printf(a, "%dms", (int)ms) : arena_strdup(a, "0s");
	struct buf text = { 0 };
	if (ms >= HOUR)
		buf_printf(&text, "%lldh", (long long)(ms / HOUR));
	if (ms % HOUR >= MINUTE)
		buf_printf(&text, "%dm", (int)(ms % HOUR / MINUTE));
	if (ms % MINUTE)
		buf_printf(&text, "%gs", (double)(ms % MINUTE) / (double)SECOND);
	return buf_finish(&text, a);
}

int64_t backoff(int64_t failures, int64_t first, int64_t longest)
{
	int64_t delay = first;
	for (int64_t i = 1; i < failures && delay < longest; i++)
		delay *= 2;
	return min_i64(delay, longest);
}
