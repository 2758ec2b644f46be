/* Files and directories. Errors name the path. */
#pragma once

#include <sys/types.h>

#include "base/err.h"
#include "base/str.h"

/* For SCOPED(fd_close) int fd = open(...); */
void fd_close(int *fd);
MUST_USE bool fd_write_all(int fd, const void *bytes, size_t length);

/* NUL-terminated, or NULL on failure; ERR_LIMIT beyond `limit` bytes. `length` may be NULL. */
char *fd_read_all(struct arena *a, int fd, size_t limit, size_t *length, struct err *e);
char *file_read(struct arena *a, const char *path, size_t limit, size_t *length, struct err *e);

enum durability {
	SURVIVES_CRASH,      /* of the process */
	SURVIVES_POWER_LOSS, /* costs two syncs */
};

/* Readers see the old content or the new, never a mixture. */
MUST_USE bool file_replace(const char *path, const void *bytes, size_t length, mode_t mode,
			   enum durability durability, struct err *e);

bool file_exists(const char *path);
bool dir_exists(const char *path);
/* Makes missing parents too, with the same mode. */
MUST_USE bool dir_make(const char *path, mode_t mode, struct err *e);
MUST_USE bool dir_sync(const char *path, struct err *e);
/* The names in a directory, sorted. */
MUST_USE bool dir_list(struct arena *a, const char *path, struct strings *names, struct err *e);
/* Follows no link and enters no mount. A missing path is no error. */
MUST_USE bool tree_remove(const char *path, struct err *e);
/* The same for a name in an open directory. Sets errno on failure. */
MUST_USE bool tree_remove_at(int directory, const char *name);

/* What an ordinary user could still write there. INT64_MAX if the system does not say. */
int64_t disk_free_bytes(const char *path);

/* Rounds up. */
static inline int64_t mebibytes(int64_t bytes)
{
	return (bytes + (int64_t)MIB - 1) / (int64_t)MIB;
}

char *path_join(struct arena *a, const char *directory, const char *name);
char *path_parent(struct arena *a, const char *path);
const char *path_base(const char *path);
