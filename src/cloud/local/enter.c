/* The kernel's filesystems in a sandbox, and the move into it. */

#include <sys/mount.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "cloud/local/mounts.h"
#include "cloud/local/paths.h"
#include "cloud/local/rootfs.h"

#define SHARE_DIR "/run/share"

static const struct {
	const char *path, *type;
	unsigned long flags;
	const char *options;
} filesystems[] = {
	{ "/proc", "proc", MS_NOSUID | MS_NODEV | MS_NOEXEC, NULL },
	{ "/run", "tmpfs", MS_NOSUID | MS_NODEV, "mode=755" },
	{ "/dev", "tmpfs", MS_NOSUID, "mode=755" },
	{ "/dev/pts", "devpts", MS_NOSUID | MS_NOEXEC, "newinstance,ptmxmode=666,mode=620" },
};

static const char *const public_directories[] = { "/dev/shm", "/run/lock" };

static const char *const devices[] = {
	"/dev/full", "/dev/null", "/dev/random", "/dev/tty", "/dev/urandom", "/dev/zero",
};

static const struct {
	const char *path, *target;
} links[] = {
	{ "/dev/fd", "/proc/self/fd" },       { "/dev/ptmx", "pts/ptmx" },
	{ "/dev/stdin", "/proc/self/fd/0" },  { "/dev/stdout", "/proc/self/fd/1" },
	{ "/dev/stderr", "/proc/self/fd/2" },
};

/* The kernel lets user 0 change the whole host through these, in any namespace. */
static const char *const host_controls[] = {
	"/proc/bus", "/proc/fs", "/proc/irq", "/proc/sys", "/proc/sysrq-trigger",
};

static bool mount_filesystems(const struct rootfs *fs, struct err *e)
{
	for (size_t i = 0; i < COUNT_OF(filesystems); i++) {
		const char *target = rootfs_path(fs, filesystems[i].path);
		if (!dir_make(target, 0755, e))
			return false;
		if (mount(filesystems[i].type, target, filesystems[i].type, filesystems[i].flags,
			  filesystems[i].options) != 0)
			return err_errno(e, "cannot mount the machine's %s", filesystems[i].path);
	}
	for (size_t i = 0; i < COUNT_OF(host_controls); i++) {
		const char *target = rootfs_path(fs, host_controls[i]);
		if (file_exists(target) && !mount_read_only(target, target, e))
			return false;
	}
	return true;
}

bool rootfs_add_device(const struct rootfs *fs, const char *path, struct err *e)
{
	const char *target = rootfs_path(fs, path);

	return dir_make(path_parent(fs->arena, target), 0755, e) &&
	       (mknod(target, S_IFREG | 0666, 0) == 0 ||
		err_errno(e, "cannot make the machine's %s", path)) &&
	       mount_bind(path, target, e);
}

static bool fill_dev_and_run(const struct rootfs *fs, struct err *e)
{
	for (size_t i = 0; i < COUNT_OF(devices); i++)
		if (!rootfs_add_device(fs, devices[i], e))
			return false;
	for (size_t i = 0; i < COUNT_OF(links); i++)
		if (symlink(links[i].target, rootfs_path(fs, links[i].path)) != 0)
			return err_errno(e, "cannot make the machine's %s", links[i].path);
	for (size_t i = 0; i < COUNT_OF(public_directories); i++) {
		const char *target = rootfs_path(fs, public_directories[i]);
		if (mkdir(target, 0) != 0 || chmod(target, 01777) != 0)
			return err_errno(e, "cannot make the machine's %s", public_directories[i]);
	}
	return dir_make(rootfs_path(fs, JUJU_RUN_DIR), 0755, e);
}

static bool mount_share(const struct rootfs *fs, struct err *e)
{
	const char *target = rootfs_path(fs, SHARE_DIR);
	return !fs->settings->share ||
	       (dir_make(target, 0755, e) && mount_bind(fs->settings->share, target, e));
}

bool rootfs_mount_kernel(const struct rootfs *fs, struct err *e)
{
	return mount_filesystems(fs, e) && fill_dev_and_run(fs, e) && mount_share(fs, e);
}

/* This stacks the old root on top of the new one, from where it can be detached. */
bool rootfs_pivot(const struct rootfs *fs, struct err *e)
{
	return (chdir(fs->root) == 0 && syscall(SYS_pivot_root, ".", ".") == 0 &&
		umount2(".", MNT_DETACH) == 0 && chdir("/") == 0) ||
	       err_errno(e, "cannot enter the machine's filesystem");
}

bool rootfs_enter(const struct rootfs *fs, struct err *e)
{
	/* A root must be a mount point. An overlay could not span that, so the views came first. */
	return mount_bind(fs->root, fs->root, e) && rootfs_mount_kernel(fs, e) &&
	       mount_read_only("/sys", rootfs_path(fs, "/sys"), e) && rootfs_pivot(fs, e);
}
