#include "base/buf.h"

#include <stdio.h>
#include <string.h>

char *buf_reserve(struct buf *b, size_t length)
{
	size_t needed = b->len + length + 1;
	if (!b->data || needed > b->capacity) {
		b->capacity = needed > 2 * b->capacity ? needed + 63 : 2 * b->capacity;
		b->data = xrealloc(b->data, b->capacity);
		b->data[b->len] = '\0';
	}
	return b->data + b->len;
}

void buf_extend(struct buf *b, size_t length)
{
	b->len += length;
	b->data[b->len] = '\0';
}

void buf_append(struct buf *b, const void *bytes, size_t length)
{
	char *end = buf_reserve(b, length);
	if (length)
		memcpy(end, bytes, length);
	buf_extend(b, length);
}

void buf_puts(struct buf *b, const char *text)
{
	buf_append(b, text, strlen(text));
}

void buf_putc(struct buf *b, char c)
{
	*buf_reserve(b, 1) = c;
	buf_extend(b, 1);
}

void buf_printf(struct buf *b, const char *fmt, ...)
{
	va_list args;
	va_start(args, fmt);
	int length = vsnprintf(NULL, 0, fmt, args);
	va_end(args);
	if (length < 0)
		abort();

	va_start(args, fmt);
	vsnprintf(buf_reserve(b, (size_t)length), (size_t)length + 1, fmt, args);
	va_end(args);
	buf_extend(b, (size_t)length);
}

void buf_drop_front(struct buf *b, size_t length)
{
	if (length == 0)
		return;
	b->len -= length;
	memmove(b->data, b->data + length, b->len + 1);
}

void buf_truncate(struct buf *b, size_t length)
{
	if (length >= b->len)
		return;
	b->len = length;
	b->data[length] = '\0';
}

void buf_clear(struct buf *b)
{
	buf_truncate(b, 0);
}

const char *buf_text(const struct buf *b)
{
	return b->data ? b->data : "";
}

char *buf_finish(struct buf *b, struct arena *a)
{
	buf_reserve(b, 0);
	char *text = arena_defer(a, free, b->data);
	*b = (struct buf){ 0 };
	return text;
}

void buf_free(struct buf *b)
{
	free(b->data);
	*b = (struct buf){ 0 };
}
