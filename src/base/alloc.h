/* Heap memory. Running out aborts, so bound the size of any input first. */
#pragma once

#include <stdlib.h>

#include "base/attrs.h"

#define NON_NULL __attribute__((returns_nonnull))

NON_NULL void *xalloc(size_t size); /* zeroed */
NON_NULL void *xrealloc(void *memory, size_t size);
char *xstrdup(const char *text); /* NULL stays NULL */
PRINTF(1, 2) NON_NULL char *xprintf(const char *fmt, ...);

/* For SCOPED(free_pointer) char *text = ...; */
static inline void free_pointer(void *address)
{
	free(*(void **)address);
}
