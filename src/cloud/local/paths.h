/* Paths and copies, for building a machine's files. */
#pragma once

#include <sys/stat.h>

#include "base/file.h"

/* Absolute and free of links, or NULL with errno set. */
const char *path_resolve(struct arena *a, const char *path);
/* Whether `path` is strictly below `directory`. */
bool path_is_below(const char *path, const char *directory);
/* /usr, but not /usr/lib. */
bool is_top_directory(const char *path);
/* Unlike file_exists, this is true of a link that leads nowhere. */
bool entry_exists(const char *path);

/* `to` must not exist, and is removed again after a failure. */
MUST_USE bool file_copy_new(const char *from, const char *to, mode_t mode, struct err *e);
/* Copies a file or a link. Anything else is left out. */
MUST_USE bool entry_copy(const char *from, const struct stat *info, const char *to, struct err *e);
/* Makes an empty directory with the mode and, if we may, the owner. One that exists is kept. */
MUST_USE bool dir_make_like(const char *path, const struct stat *info, struct err *e);

/* Whether the host's files are ours to change in a copy: root, and not merely in a namespace. */
bool owns_host_files(void);
