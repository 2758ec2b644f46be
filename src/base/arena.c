#include "base/arena.h"

#include <stdalign.h>
#include <stdio.h>
#include <string.h>

/* Under AddressSanitizer every allocation is its own block, so that overruns are caught. */
#ifdef __SANITIZE_ADDRESS__
#define BLOCK_SIZE 0
#else
#define BLOCK_SIZE (4 * KIB - 64)
#endif

enum {
	FIRST_CAPACITY = 8,
	SPARES_MAX = 8,
};

struct arena_block {
	struct arena_block *next;
	size_t used, size;
	alignas(max_align_t) char bytes[];
};

struct arena_cleanup {
	struct arena_cleanup *next;
	void (*release)(void *);
	void *object;
};

/* Most arenas last microseconds, and a block is too large for malloc's own quick lists. */
static _Thread_local struct arena_block *spares;
static _Thread_local size_t spare_count;

static struct arena_block *new_block(size_t capacity)
{
	struct arena_block *block = spares;

	if (!block || capacity != BLOCK_SIZE)
		return xrealloc(NULL, sizeof *block + capacity);
	spares = block->next;
	spare_count--;
	return block;
}

static void release_block(struct arena_block *block)
{
	if (!block->size || block->size != BLOCK_SIZE || spare_count == SPARES_MAX) {
		free(block);
		return;
	}
	block->next = spares;
	spares = block;
	spare_count++;
}

static struct arena_block *add_block(struct arena *a, size_t size)
{
	bool oversized = size > BLOCK_SIZE;
	size_t capacity = oversized ? size : BLOCK_SIZE;
	struct arena_block *block = new_block(capacity);
	/* An oversized block is full at once, so the current one stays in front. */
	struct arena_block **link = oversized && a->blocks ? &a->blocks->next : &a->blocks;
	*block = (struct arena_block){ .next = *link, .size = capacity };
	*link = block;
	return block;
}

static void *take_memory(struct arena *a, size_t size)
{
	if (size > SIZE_MAX / 2)
		abort();
	size = (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
	struct arena_block *block = a->blocks;
	if (!block || block->size - block->used < size)
		block = add_block(a, size);
	void *memory = block->bytes + block->used;
	block->used += size;
	return memory;
}

void *arena_alloc(struct arena *a, size_t size)
{
	return memset(take_memory(a, size), 0, size);
}

void *arena_array(struct arena *a, size_t count, size_t size)
{
	size_t total;
	if (__builtin_mul_overflow(count, size, &total))
		abort();
	return arena_alloc(a, total);
}

char *arena_strdup(struct arena *a, const char *text)
{
	return text ? arena_strndup(a, text, strlen(text)) : NULL;
}

char *arena_strndup(struct arena *a, const char *bytes, size_t length)
{
	char *copy = take_memory(a, length + 1);
	if (length)
		memcpy(copy, bytes, length);
	copy[length] = '\0';
	return copy;
}

char *arena_vprintf(struct arena *a, const char *fmt, va_list args)
{
	va_list again;
	va_copy(again, args);
	int length = vsnprintf(NULL, 0, fmt, again);
	va_end(again);
	if (length < 0)
		abort();
	char *text = arena_alloc(a, (size_t)length + 1);
	vsnprintf(text, (size_t)length + 1, fmt, args);
	return text;
}

char *arena_printf(struct arena *a, const char *fmt, ...)
{
	va_list args;
	va_start(args, fmt);
	char *text = arena_vprintf(a, fmt, args);
	va_end(args);
	return text;
}

/* The capacity is implied by the count: the next power of two. */
void *arena_grow(struct arena *a, void *items, size_t count, size_t size)
{
	if (!items || count == 0)
		return arena_array(a, FIRST_CAPACITY, size);
	bool full = count >= FIRST_CAPACITY && (count & (count - 1)) == 0;
	return full ? memcpy(arena_array(a, 2 * count, size), items, count * size) : items;
}

void *arena_defer(struct arena *a, void (*release)(void *), void *object)
{
	struct arena_cleanup *cleanup = arena_alloc(a, sizeof *cleanup);
	*cleanup = (struct arena_cleanup){ a->cleanups, release, object };
	a->cleanups = cleanup;
	return object;
}

void arena_free(struct arena *a)
{
	for (struct arena_cleanup *cleanup = a->cleanups; cleanup; cleanup = cleanup->next)
		cleanup->release(cleanup->object);
	while (a->blocks) {
		struct arena_block *next = a->blocks->next;
		release_block(a->blocks);
		a->blocks = next;
	}
	a->cleanups = NULL;
}
