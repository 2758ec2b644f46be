/* Memory with one lifetime: SCOPED(arena_free) struct arena a = { 0 }; */
#pragma once

#include <stdarg.h>

#include "base/alloc.h"

struct arena {
	struct arena_block *blocks;
	struct arena_cleanup *cleanups;
};

NON_NULL void *arena_alloc(struct arena *a, size_t size); /* zeroed */
NON_NULL void *arena_array(struct arena *a, size_t count, size_t size);
char *arena_strdup(struct arena *a, const char *text); /* NULL stays NULL */
/* Copies exactly `length` bytes and adds a terminator. */
NON_NULL char *arena_strndup(struct arena *a, const char *bytes, size_t length);
PRINTF(2, 3) NON_NULL char *arena_printf(struct arena *a, const char *fmt, ...);
PRINTF(2, 0) NON_NULL char *arena_vprintf(struct arena *a, const char *fmt, va_list args);

/* Returns room for one more item than `count`, moving the array when it is full. */
NON_NULL void *arena_grow(struct arena *a, void *items, size_t count, size_t size);

/* Appends to an array that started as NULL with a count of 0. */
#define ARENA_PUSH(a, items, count, ...)                                   \
	do {                                                               \
		(items) = arena_grow(a, items, count, sizeof((items)[0])); \
		(items)[count] = (__VA_ARGS__);                            \
		(count)++;                                                 \
	} while (0)

/* Calls release(object) when the arena is freed, newest first. Returns the object. */
void *arena_defer(struct arena *a, void (*release)(void *), void *object);

/* Leaves the arena empty and ready for use again. */
void arena_free(struct arena *a);
