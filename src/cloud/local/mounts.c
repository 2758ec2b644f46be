#include "cloud/local/mounts.h"

#include <fcntl.h>
#include <limits.h>
#include <mntent.h>
#include <stdio.h>
#include <sys/mount.h>

static const char *const local_filesystems[] = {
	"bcachefs", "btrfs",   "erofs",    "ext2",  "ext3", "ext4",
	"f2fs",     "overlay", "squashfs", "tmpfs", "xfs",  "zfs",
};

bool host_mounts_read(struct arena *a, struct host_mounts *mounts, struct err *e)
{
	FILE *table = setmntent("/proc/self/mounts", "r");
	if (!table)
		return err_errno(e, "cannot read the mount table");

	*mounts = (struct host_mounts){ 0 };
	struct mntent entry;
	char line[4 * PATH_MAX];
	while (getmntent_r(table, &entry, line, sizeof line)) {
		const char *point = arena_strdup(a, entry.mnt_dir);
		strings_add(a, &mounts->points, point);
		if (str_index(local_filesystems, COUNT_OF(local_filesystems), entry.mnt_type) < 0)
			strings_add(a, &mounts->foreign, point);
	}
	endmntent(table);
	return true;
}

bool mount_bind(const char *source, const char *target, struct err *e)
{
	return mount(source, target, NULL, MS_BIND | MS_REC, NULL) == 0 ||
	       err_errno(e, "cannot mount %s", source);
}

bool mount_read_only(const char *source, const char *target, struct err *e)
{
	struct mount_attr change = { .attr_set = MOUNT_ATTR_RDONLY };
	return mount_bind(source, target, e) &&
	       (mount_setattr(AT_FDCWD, target, AT_RECURSIVE, &change, sizeof change) == 0 ||
		err_errno(e, "cannot make %s read-only", source));
}
