/* A growing byte string, kept NUL-terminated: SCOPED(buf_free) struct buf b = { 0 }; */
#pragma once

#include "base/arena.h"

struct buf {
	char *data; /* NULL until the first append */
	size_t len, capacity;
};

void buf_append(struct buf *b, const void *bytes, size_t length);
void buf_puts(struct buf *b, const char *text);
void buf_putc(struct buf *b, char c);
PRINTF(2, 3) void buf_printf(struct buf *b, const char *fmt, ...);

/* Returns room for `length` more bytes; say how many were written with buf_extend. */
char *buf_reserve(struct buf *b, size_t length);
void buf_extend(struct buf *b, size_t length);

void buf_drop_front(struct buf *b, size_t length);
void buf_truncate(struct buf *b, size_t length);
void buf_clear(struct buf *b);

const char *buf_text(const struct buf *b); /* never NULL */
/* Hands the bytes to the arena and leaves the buffer empty. */
char *buf_finish(struct buf *b, struct arena *a);
void buf_free(struct buf *b);
