/* Times and durations, in milliseconds. A time counts from the Unix epoch; 0 means none. */
#pragma once

#include "base/arena.h"
#include "base/err.h"

#define SECOND ((int64_t)1000)
#define MINUTE (60 * SECOND)
#define HOUR (60 * MINUTE)
#define DAY (24 * HOUR)
/* Durations on the wire are nanoseconds. */
#define NANOSECONDS_PER_MS 1000000

/* Only the edges of the program read these. Everything else is given the time. */
int64_t clock_wall(void);
/* Never steps, and keeps counting while the host sleeps. Its origin is arbitrary. */
int64_t clock_steady(void);

/* 2026-01-31T09:00:00.250Z */
char *time_format(struct arena *a, int64_t time);
/* 2026-01-31T09:00:00Z, for what Juju keeps to the second */
char *time_format_seconds(struct arena *a, int64_t time);
/* Any RFC 3339 time. */
MUST_USE bool time_parse(const char *text, int64_t *time);

/* Go's syntax: 300ms, 1.5h, 2h45m. A fraction of a millisecond rounds up. */
MUST_USE bool duration_parse(const char *text, int64_t *ms, struct err *e);
/* 250ms, 45s, 2m5s, 3h */
char *duration_format(struct arena *a, int64_t ms);

/* first, 2 * first, 4 * first... for failures 1, 2, 3..., up to `longest`. */
int64_t backoff(int64_t failures, int64_t first, int64_t longest);
