#include "spec/charm/zip_source.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "spec/charm/archive.h"

#define READ_SIZE (64 * KIB)
#define LONGEST_COMMENT 65535
#define UTF8_FLAG 0x08

/* Offsets within the format's records, from PKWARE's APPNOTE.TXT, section 4.3. */
enum {
	LOCAL_SYSTEM = 5,
	LOCAL_HIGH_FLAGS = 7,

	ENTRY_SYSTEM = 5,
	ENTRY_NAME_LENGTH = 28,
	ENTRY_EXTRA_LENGTH = 30,
	ENTRY_COMMENT_LENGTH = 32,
	ENTRY_LOCAL_OFFSET = 42,
	ENTRY_SIZE = 46,

	END_DIRECTORY_OFFSET = 16,
	END_SIZE = 22,
};

struct header {
	int64_t offset;
	unsigned char system;
};

struct source {
	int fd;
	int64_t size, position;
	struct header *headers; /* by offset */
	size_t count, next;     /* none before `next` reaches `position` */
	unsigned char block[LONGEST_COMMENT + END_SIZE];
};

static int64_t little_endian(const unsigned char *from, size_t bytes)
{
	int64_t value = 0;

	while (bytes-- > 0)
		value = value << 8 | from[bytes];
	return value;
}

/* The file's size if it has no directory, which libarchive then reports. */
static int64_t find_directory(struct source *s)
{
	ssize_t got = pread(s->fd, s->block, sizeof s->block,
			    max_i64(s->size - (int64_t)sizeof s->block, 0));

	for (ssize_t at = got - END_SIZE; at >= 0; at--)
		if (memcmp(s->block + at, "PK\5\6", 4) == 0)
			return little_endian(s->block + at + END_DIRECTORY_OFFSET, 4);
	return s->size;
}

static int compare_headers(const void *left, const void *right)
{
	const struct header *a = left, *b = right;

	return (a->offset > b->offset) - (a->offset < b->offset);
}

/* A header that lies beyond 4 GiB is not found, and so is read as libarchive likes. */
static void find_headers(struct arena *a, struct source *s)
{
	unsigned char entry[ENTRY_SIZE];
	int64_t at = find_directory(s);

	while (s->count < CHARM_MAX_ENTRIES && pread(s->fd, entry, ENTRY_SIZE, at) == ENTRY_SIZE &&
	       memcmp(entry, "PK\1\2", 4) == 0) {
		struct header header = { little_endian(entry + ENTRY_LOCAL_OFFSET, 4),
					 entry[ENTRY_SYSTEM] };

		if (header.offset != UINT32_MAX)
			ARENA_PUSH(a, s->headers, s->count, header);
		at += ENTRY_SIZE + little_endian(entry + ENTRY_NAME_LENGTH, 2) +
		      little_endian(entry + ENTRY_EXTRA_LENGTH, 2) +
		      little_endian(entry + ENTRY_COMMENT_LENGTH, 2);
	}
	if (s->count)
		qsort(s->headers, s->count, sizeof *s->headers, compare_headers);
}

/* A header may straddle two blocks. */
static void amend_block(struct source *s, int64_t length)
{
	for (; s->next < s->count; s->next++) {
		const struct header *header = &s->headers[s->next];
		int64_t system = header->offset + LOCAL_SYSTEM - s->position;
		int64_t flags = header->offset + LOCAL_HIGH_FLAGS - s->position;

		if (system >= 0 && system < length)
			s->block[system] = header->system;
		if (flags >= length)
			return;
		if (flags >= 0)
			s->block[flags] &= ~UTF8_FLAG;
	}
}

static la_ssize_t read_block(struct archive *archive, void *context, const void **bytes)
{
	struct source *s = context;
	ssize_t got = pread(s->fd, s->block, READ_SIZE, s->position);

	if (got < 0) {
		archive_set_error(archive, errno, "%s", strerror(errno));
		return ARCHIVE_FATAL;
	}
	amend_block(s, got);
	s->position += got;
	*bytes = s->block;
	return got;
}

static la_int64_t seek(struct archive *archive UNUSED, void *context, la_int64_t offset, int whence)
{
	struct source *s = context;
	int64_t origin = whence == SEEK_END ? s->size : whence == SEEK_CUR ? s->position : 0;

	if (offset < -origin || offset > s->size - origin)
		return ARCHIVE_FATAL;
	s->position = origin + offset;
	while (s->next > 0 && s->headers[s->next - 1].offset + LOCAL_HIGH_FLAGS >= s->position)
		s->next--;
	return s->position;
}

static la_int64_t skip(struct archive *archive UNUSED, void *context, la_int64_t wanted)
{
	struct source *s = context;
	int64_t skipped = max_i64(min_i64(wanted, s->size - s->position), 0);

	s->position += skipped;
	return skipped;
}

int zip_source_open(struct arena *a, struct archive *archive, int fd, int64_t size)
{
	struct source *s = arena_alloc(a, sizeof *s);

	s->fd = fd;
	s->size = size;
	find_headers(a, s);
	archive_read_set_seek_callback(archive, seek);
	return archive_read_open2(archive, s, NULL, read_block, skip, NULL);
}
