/*
 * Clocks that a test can move. Each is ahead by the milliseconds that a link, `date` or `steady`,
 * points to. Like those of faults.c, it is in /run/share or in the controller's own directory.
 */

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"

#define SHARE "/run/share"
#define DECIMAL 10

/* NOLINTBEGIN(*-reserved-identifier,cert-dcl*): the linker's --wrap chooses these names. */
int64_t __real_clock_wall(void);
int64_t __wrap_clock_wall(void);
int64_t __real_clock_steady(void);
int64_t __wrap_clock_steady(void);
time_t __wrap_time(time_t *result);

static char directory[PATH_MAX] = SHARE;

__attribute__((constructor)) static void find_directory(void)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const char *binary = arena_defer(&a, free, realpath("/proc/self/exe", NULL));

	if (binary && !dir_exists(SHARE))
		snprintf(directory, sizeof directory, "%s",
			 path_parent(&a, path_parent(&a, binary)));
}

static int64_t offset_of(const char *clock)
{
	char path[2 * PATH_MAX], text[sizeof "-9223372036854775808"] = "";

	snprintf(path, sizeof path, "%s/%s", directory, clock);
	return readlink(path, text, sizeof text - 1) > 0 ? strtoll(text, NULL, DECIMAL) : 0;
}

int64_t __wrap_clock_wall(void)
{
	return __real_clock_wall() + offset_of("date");
}

int64_t __wrap_clock_steady(void)
{
	return __real_clock_steady() + offset_of("steady");
}

/* OpenSSL judges certificates by this. */
time_t __wrap_time(time_t *result)
{
	time_t now = __wrap_clock_wall() / SECOND;

	if (result)
		*result = now;
	return now;
}
/* NOLINTEND(*-reserved-identifier,cert-dcl*) */
