#include "cloud/local/layer.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/xattr.h>

#include "cloud/local/accounts.h"
#include "cloud/local/mounts.h"
#include "cloud/local/paths.h"

#define OPAQUE_ATTRIBUTE "user.overlay.opaque"
#define EVERY_LEVEL 32

const struct system_directory system_directories[] = {
	{ "/etc", .searched_depth = EVERY_LEVEL, .writable_depth = EVERY_LEVEL, .copied = true },
	{ "/var", .searched_depth = 4, .writable_depth = 4 },
	{ "/opt", .searched_depth = 2, .writable_depth = 1 },
	{ "/srv", .searched_depth = 2, .writable_depth = 1 },
	{ "/usr", .writable_depth = 1 },
	/* Links into /usr on most hosts. */
	{ "/bin" },
	{ "/sbin" },
	{ "/lib" },
	{ "/lib32" },
	{ "/lib64" },
	{ 0 },
};

/* Where software that is not packaged installs itself. */
static const struct system_directory local_software = { "/usr/local", .writable_depth = 2 };

/* Public on the host, but no business of a machine. They may be links into /var. */
static const char *const emptied[] = {
	"/home",
	"/root",
	"/etc/letsencrypt",
	"/etc/pki/tls/private",
	"/var/backups",
	"/var/lib/cloud",
	"/var/lib/incus",
	"/var/lib/juju",
	"/var/lib/incus",
	"/var/lib/lxc",
	"/var/lib/lxd",
	"/var/log/journal",
	"/var/log/juju",
	"/var/mail",
	"/var/snap",
	"/var/tmp",
	"/var/lib/kubelet",
};

struct builder {
	struct arena *arena;
	const char *root;
	bool rootless;
	struct strings emptied;
};

char *layer_path(struct arena *a, const char *controller_dir)
{
	return path_join(a, controller_dir, "layer");
}

bool layer_hides_file(const struct stat *info)
{
	return S_ISCHR(info->st_mode) && info->st_rdev == 0;
}

bool layer_empties_directory(const char *path)
{
	return lgetxattr(path, OPAQUE_ATTRIBUTE, NULL, 0) > 0;
}

static char *in_layer(const struct builder *b, const char *path)
{
	return arena_printf(b->arena, "%s%s", b->root, path);
}

/* An overlay takes a directory's mode and owner from its highest layer, so they must agree. */
static bool mirror_directory(const struct builder *b, const char *path, struct err *e)
{
	const char *copy = in_layer(b, path);
	if (entry_exists(copy))
		return true;
	struct stat info;
	if (lstat(path, &info) != 0)
		info = (struct stat){ .st_mode = 0755 };
	return mirror_directory(b, path_parent(b->arena, path), e) && dir_make_like(copy, &info, e);
}

static bool empty_directory(const struct builder *b, const char *path, struct err *e)
{
	if (!mirror_directory(b, path, e))
		return false;
	if (lsetxattr(in_layer(b, path), OPAQUE_ATTRIBUTE, "y", 1, 0) == 0)
		return true;
	if (errno == ENOTSUP)
		return err_set(
			e, ERR_NOT_SUPPORTED,
			"the filesystem of %s has no extended attributes; set JUJU_DATA to a "
			"directory on ext4, XFS or Btrfs",
			b->root);
	return err_errno(e, "cannot hide %s", path);
}

static bool hide_file(const struct builder *b, const char *path, struct err *e)
{
	return mirror_directory(b, path_parent(b->arena, path), e) &&
	       (mknod(in_layer(b, path), S_IFCHR, 0) == 0 || err_errno(e, "cannot hide %s", path));
}

/* What the host keeps from its ordinary users is a secret. */
static bool is_private(const struct stat *info)
{
	mode_t needed = S_ISDIR(info->st_mode) ? S_IROTH | S_IXOTH : S_IROTH;
	return (info->st_mode & needed) != needed;
}

static bool walk(const struct builder *b, const struct system_directory *top, const char *directory,
		 int depth, struct err *e);

static bool visit(const struct builder *b, const struct system_directory *top, const char *path,
		  int depth, struct err *e)
{
	struct stat info;
	if (strings_contain(b->emptied, path) || lstat(path, &info) != 0)
		return true;

	bool is_directory = S_ISDIR(info.st_mode);
	if (depth <= top->searched_depth && is_private(&info))
		return is_directory ? empty_directory(b, path, e) : hide_file(b, path, e);
	if (is_directory)
		return walk(b, top, path, depth, e);
	if (!b->rootless || !top->copied || entry_copy(path, &info, in_layer(b, path), e))
		return true;
	return e->code == ERR_NOT_FOUND; /* the host has just removed it */
}

static bool walk(const struct builder *b, const struct system_directory *top, const char *directory,
		 int depth, struct err *e)
{
	int writable_depth = b->rootless ? top->writable_depth : 0;
	if (depth <= writable_depth && !mirror_directory(b, directory, e))
		return false;
	if (depth >= top->searched_depth && depth >= writable_depth)
		return true;

	struct strings names;
	if (!dir_list(b->arena, directory, &names, e))
		return empty_directory(b, directory, e);
	for (size_t i = 0; i < names.count; i++)
		if (!visit(b, top, path_join(b->arena, directory, names.items[i]), depth + 1, e))
			return false;
	return true;
}

static bool walk_from(const struct builder *b, const struct system_directory *top, struct err *e)
{
	struct stat info;
	if (lstat(top->path, &info) != 0 || !S_ISDIR(info.st_mode) ||
	    strings_contain(b->emptied, top->path))
		return true;
	return walk(b, top, top->path, 0, e);
}

static bool is_visible(const char *path)
{
	for (const struct system_directory *top = system_directories; top->path; top++)
		if (str_eq(path, top->path) || path_is_below(path, top->path))
			return true;
	return false;
}

static void add_emptied(struct builder *b, const char *path)
{
	if (path && is_visible(path))
		strings_add(b->arena, &b->emptied, path);
}

static bool choose_emptied(struct builder *b, const char *controller_dir,
			   const struct local_settings *settings, struct err *e)
{
	struct host_mounts mounts;
	if (!host_mounts_read(b->arena, &mounts, e))
		return false;
	for (size_t i = 0; i < mounts.foreign.count; i++) {
		const char *point = mounts.foreign.items[i];
		if (!is_top_directory(point) && is_visible(point) && dir_exists(point))
			add_emptied(b, point);
	}
	for (size_t i = 0; i < COUNT_OF(emptied); i++)
		add_emptied(b, path_resolve(b->arena, emptied[i]));
	for (size_t i = 0; i < settings->hidden.count; i++)
		add_emptied(b, path_resolve(b->arena, settings->hidden.items[i]));
	add_emptied(b, path_resolve(b->arena, controller_dir));
	return true;
}

/* Mirroring the way down to such a path would give away its name. */
static bool is_below_emptied(const struct builder *b, const char *path)
{
	for (size_t i = 0; i < b->emptied.count; i++)
		if (path_is_below(path, b->emptied.items[i]))
			return true;
	return false;
}

static bool build(struct builder *b, struct err *e)
{
	for (size_t i = 0; i < b->emptied.count; i++)
		if (!is_below_emptied(b, b->emptied.items[i]) &&
		    !empty_directory(b, b->emptied.items[i], e))
			return false;
	for (const struct system_directory *top = system_directories; top->path; top++)
		if (!walk_from(b, top, e))
			return false;
	return walk_from(b, &local_software, e) && mirror_directory(b, "/etc", e) &&
	       mirror_directory(b, "/usr/local/bin", e) &&
	       accounts_write(b->arena, b->root, b->rootless, e);
}

bool layer_ensure(const char *controller_dir, const struct local_settings *settings, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const char *path = layer_path(&a, controller_dir);
	if (dir_exists(path))
		return true;

	const char *lock_path = arena_printf(&a, "%s.lock", path);
	SCOPED(fd_close) int lock = open(lock_path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
	if (lock < 0 || flock(lock, LOCK_EX) != 0)
		return err_errno(e, "cannot lock %s", lock_path);
	if (dir_exists(path))
		return true;

	struct builder b = {
		.arena = &a,
		.root = arena_printf(&a, "%s.new", path),
		.rootless = !owns_host_files(),
	};
	if (!tree_remove(b.root, e) || !dir_make(b.root, 0755, e) ||
	    !choose_emptied(&b, controller_dir, settings, e) || !build(&b, e))
		return err_wrap(e, "preparing the machines' shared layer");
	return rename(b.root, path) == 0 || err_errno(e, "cannot make %s", path);
}

/* It moves first, because half a layer would hide only half the secrets. */
bool layer_discard(const char *controller_dir, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const char *path = layer_path(&a, controller_dir);
	const char *old = arena_printf(&a, "%s.old", path);
	if (!tree_remove(old, e))
		return false;
	if (rename(path, old) != 0)
		return errno == ENOENT || err_errno(e, "cannot remove %s", path);
	return tree_remove(old, e);
}
