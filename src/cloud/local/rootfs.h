/* The steps that give a sandbox its filesystem. All run in its namespaces, in this order. */
#pragma once

#include "cloud/local/sandbox.h"
#include "cloud/local/settings.h"

struct rootfs {
	struct arena *arena;
	const struct sandbox *sandbox;
	const struct local_settings *settings;
	const char *root; /* the machine's own files, as the host names them */
};

/* Where the host sees a path of the machine. */
static inline char *rootfs_path(const struct rootfs *fs, const char *path)
{
	return arena_printf(fs->arena, "%s%s", fs->root, path);
}

/* Adds whatever the machine lacks of the agent, its configuration and the standard directories. */
MUST_USE bool rootfs_populate(const struct rootfs *fs, struct err *e);
/* Mounts copy-on-write views of the host's system directories. */
MUST_USE bool rootfs_mount_views(const struct rootfs *fs, struct err *e);
/* Mounts /proc, /sys, /dev and /run, and leaves the host's filesystem behind. */
MUST_USE bool rootfs_enter(const struct rootfs *fs, struct err *e);

/* The parts of rootfs_enter that every kind of sandbox has. The first leaves out /sys. */
MUST_USE bool rootfs_mount_kernel(const struct rootfs *fs, struct err *e);
/* Shows one of the host's. */
MUST_USE bool rootfs_add_device(const struct rootfs *fs, const char *path, struct err *e);
MUST_USE bool rootfs_pivot(const struct rootfs *fs, struct err *e);
