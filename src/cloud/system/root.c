#include "cloud/system/root.h"

#include <fcntl.h>
#include <sys/mount.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/random.h"
#include "cloud/image/image.h"
#include "cloud/install.h"
#include "cloud/local/mounts.h"
#include "cloud/local/paths.h"
#include "cloud/local/rootfs.h"
#include "cloud/local/settings.h"
#include "cloud/system/driver.h"

#define MOUNT_POINT "mounted"
#define CGROUPS "/sys/fs/cgroup"
#define SAFE (MS_NOSUID | MS_NODEV | MS_NOEXEC)

/* snapd mounts snaps through the first, and VPNs need the second. A host may lack either. */
static const char *const further_devices[] = { "/dev/fuse", "/dev/net/tun" };

/* A hard link costs no time and no space, and all agents share the program's pages. */
bool root_create(const struct sandbox *s, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const char *source =
		file_exists(s->binary) ? s->binary : path_join(&a, s->controller_dir, LOCAL_BINARY);
	const char *target =
		arena_printf(&a, "%s%s", system_upper_path(&a, s), agent_binary_path(&a, s->tag));

	return dir_make(path_join(&a, s->directory, "work"), 0700, e) &&
	       dir_make(path_parent(&a, target), 0755, e) &&
	       (link(source, target) == 0 || file_copy_new(source, target, 0755, e)) &&
	       dir_make(path_join(&a, s->directory, MOUNT_POINT), 0700, e);
}

bool root_remove(const struct sandbox *s, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };

	return tree_remove(path_join(&a, s->directory, MOUNT_POINT), e) &&
	       tree_remove(s->directory, e);
}

bool root_is_whole(const struct sandbox *s)
{
	SCOPED(arena_free) struct arena a = { 0 };

	return dir_exists(path_join(&a, s->directory, MOUNT_POINT));
}

/* The options name no path of the user's, which might have a comma or a colon. */
static bool mount_image(const struct rootfs *fs, struct err *e)
{
	struct arena *a = fs->arena;
	const struct sandbox *s = fs->sandbox;
	const char *image = image_root(a, system_image_store(a, s->controller_dir), s->image);
	SCOPED(fd_close) int lower = open(image, O_PATH | O_DIRECTORY | O_CLOEXEC);
	const char *options = arena_printf(
		a, "lowerdir=/proc/self/fd/%d,upperdir=root,workdir=work,userxattr", lower);

	return (lower >= 0 && chdir(s->directory) == 0 &&
		mount("overlay", fs->root, "overlay", 0, options) == 0) ||
	       err_errno(e, "cannot mount the image %s", image);
}

/* Here, outside the machine, a link in the place of one would lead to the host's files. */
static bool make_mount_points(const struct rootfs *fs, struct err *e)
{
	STRINGS_EACH (path, STRINGS_OF("/dev", "/proc", "/run", "/sys")) {
		struct stat info;

		mkdir(rootfs_path(fs, path), 0755);
		if (lstat(rootfs_path(fs, path), &info) != 0 || !S_ISDIR(info.st_mode))
			return err_set(e, ERR_NOT_VALID, "the machine's %s is not a directory",
				       path);
	}
	return true;
}

static bool mount_new(const struct rootfs *fs, const char *path, const char *type,
		      unsigned long flags, const char *options, struct err *e)
{
	return mount(type, rootfs_path(fs, path), type, flags, options) == 0 ||
	       err_errno(e, "cannot mount the machine's %s", path);
}

/* Read-only around version 1's, or systemd would mount the host's controllers beside it. */
static bool mount_sys(const struct rootfs *fs, bool unified, struct err *e)
{
	if (!mount_new(fs, "/sys", "sysfs", SAFE | MS_RDONLY, NULL, e))
		return false;
	if (unified)
		return mount_new(fs, CGROUPS, "cgroup2", SAFE, NULL, e);
	return mount_new(fs, CGROUPS, "tmpfs", SAFE, "mode=755", e) &&
	       dir_make(rootfs_path(fs, CGROUPS "/systemd"), 0755, e) &&
	       mount_new(fs, CGROUPS "/systemd", "cgroup", SAFE, "none,name=systemd", e) &&
	       mount_new(fs, CGROUPS, "tmpfs", SAFE | MS_REMOUNT | MS_RDONLY, "mode=755", e);
}

/* The network's settings are the machine's own, and so is the ID of this boot. */
static bool finish_proc(const struct rootfs *fs, struct err *e)
{
	const char *net = rootfs_path(fs, "/proc/sys/net");
	const char *boot_id = rootfs_path(fs, "/run/boot-id");
	const char *text = arena_printf(fs->arena, "%s\n", random_uuid(random_system(), fs->arena));
	struct mount_attr writable = { .attr_clr = MOUNT_ATTR_RDONLY };

	return mount_bind(net, net, e) &&
	       (mount_setattr(AT_FDCWD, net, 0, &writable, sizeof writable) == 0 ||
		err_errno(e, "cannot make /proc/sys/net writable")) &&
	       file_replace(boot_id, text, strlen(text), 0444, SURVIVES_CRASH, e) &&
	       mount_read_only(boot_id, rootfs_path(fs, "/proc/sys/kernel/random/boot_id"), e);
}

/* A read-only mount leaves a device usable, but keeps udev from changing the host's node. */
static bool add_devices(const struct rootfs *fs, struct err *e)
{
	for (size_t i = 0; i < COUNT_OF(further_devices); i++) {
		const char *device = further_devices[i];

		if (file_exists(device) && !(rootfs_add_device(fs, device, e) &&
					     mount_read_only(device, rootfs_path(fs, device), e)))
			return false;
	}
	return true;
}

bool root_enter(const struct sandbox *s, bool unified_cgroups, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct local_settings settings;
	const struct rootfs fs = { &a, s, &settings, path_join(&a, s->directory, MOUNT_POINT) };

	if (!local_settings_read(&a, s->controller_dir, &settings, e) || !mount_image(&fs, e) ||
	    !make_mount_points(&fs, e) || !rootfs_mount_kernel(&fs, e) || !finish_proc(&fs, e) ||
	    !mount_sys(&fs, unified_cgroups, e) || !add_devices(&fs, e) || !rootfs_pivot(&fs, e))
		return false;
	/* In a container systemd leaves this to us. Services and snaps must see later mounts. */
	return mount(NULL, "/", NULL, MS_REC | MS_SHARED, NULL) == 0 ||
	       err_errno(e, "cannot share the machine's mounts");
}
