/* Regular files in a .tar.gz, under the directory geas-backup. */
#pragma once

#include "base/err.h"
#include "base/str.h"

/* Adds the regular files below `root/relative`, as paths from `root`. A missing one is skipped. */
MUST_USE bool files_below(struct arena *a, const char *root, const char *relative,
			  struct strings *paths, struct err *e);

MUST_USE bool tarball_write(int fd, const char *root, struct strings paths, struct err *e);
/* Into an empty directory, durably. It refuses links, and paths that lead elsewhere. */
MUST_USE bool tarball_unpack(const char *archive, const char *root, struct err *e);
