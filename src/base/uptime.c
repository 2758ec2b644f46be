#include "base/uptime.h"

#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/file.h"

#define OFFSETS_PATH "/proc/self/timens_offsets"
#define BOOT_CLOCK "boottime"

/* An offset counts from the host's clock, and a new namespace starts with that of the last. */
static bool set_back(int64_t seconds)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct err e;
	const char *offsets = file_read(&a, OFFSETS_PATH, KIB, NULL, &e);
	const char *line = offsets ? strstr(offsets, BOOT_CLOCK) : NULL;
	char *rest;

	if (!line)
		return false;
	long long offset = strtoll(line + strlen(BOOT_CLOCK), &rest, 10);
	long long nanoseconds = strtoll(rest, NULL, 10);
	const char *text =
		arena_printf(&a, BOOT_CLOCK " %lld %lld\n", offset - seconds, nanoseconds);
	SCOPED(fd_close) int fd = open(OFFSETS_PATH, O_WRONLY | O_CLOEXEC);
	return fd >= 0 && fd_write_all(fd, text, strlen(text));
}

int64_t uptime_restart(void)
{
	int64_t seconds = clock_steady() / SECOND;

	if (unshare(CLONE_NEWTIME) != 0)
		return 0;
	bool moved = set_back(seconds);
	SCOPED(fd_close) int next = open("/proc/self/ns/time_for_children", O_RDONLY | O_CLOEXEC);
	return next >= 0 && setns(next, CLONE_NEWTIME) == 0 && moved ? seconds * SECOND : 0;
}
