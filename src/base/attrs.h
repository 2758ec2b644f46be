/* Compiler attributes and the few macros that every file uses. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MUST_USE __attribute__((warn_unused_result))
#define UNUSED __attribute__((unused))
#define PRINTF(format_at, args_at) __attribute__((format(printf, format_at, args_at)))

/* Calls fn(&variable) when the variable leaves scope. Initialise it where it is declared. */
#define SCOPED(fn) __attribute__((cleanup(fn)))

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define CONTAINER_OF(pointer, T, member) ((T *)((char *)(pointer)-offsetof(T, member)))

#define KIB ((size_t)1024)
#define MIB (1024 * KIB)

static inline int64_t min_i64(int64_t a, int64_t b)
{
	return a < b ? a : b;
}

static inline int64_t max_i64(int64_t a, int64_t b)
{
	return a > b ? a : b;
}
