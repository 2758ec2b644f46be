/* The host's mount table, and bind mounts. */
#pragma once

#include "base/err.h"
#include "base/str.h"

struct host_mounts {
	struct strings points;
	/* Those that hold no ordinary local files: kernel interfaces, FUSE, network filesystems. */
	struct strings foreign;
};

MUST_USE bool host_mounts_read(struct arena *a, struct host_mounts *mounts, struct err *e);

/* Shows `source`, and every mount below it, at `target`. */
MUST_USE bool mount_bind(const char *source, const char *target, struct err *e);
MUST_USE bool mount_read_only(const char *source, const char *target, struct err *e);
