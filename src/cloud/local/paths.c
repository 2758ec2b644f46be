#include "cloud/local/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/sendfile.h>
#include <unistd.h>

const char *path_resolve(struct arena *a, const char *path)
{
	char resolved[PATH_MAX];
	return realpath(path, resolved) ? arena_strdup(a, resolved) : NULL;
}

bool path_is_below(const char *path, const char *directory)
{
	const char *rest = str_after(path, directory);
	return rest && *rest == '/';
}

bool is_top_directory(const char *path)
{
	return !strchr(path + 1, '/');
}

bool entry_exists(const char *path)
{
	struct stat info;
	return lstat(path, &info) == 0;
}

static bool copy_bytes(int from, int to)
{
	for (;;) {
		ssize_t copied = sendfile(to, from, NULL, 64 * MIB);
		if (copied == 0)
			return true;
		if (copied < 0 && errno != EINTR)
			return false;
	}
}

bool file_copy_new(const char *from, const char *to, mode_t mode, struct err *e)
{
	SCOPED(fd_close) int source = open(from, O_RDONLY | O_CLOEXEC);
	if (source < 0)
		return err_errno(e, "cannot read %s", from);
	SCOPED(fd_close) int target = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	if (target < 0)
		return err_errno(e, "cannot write %s", to);
	if (copy_bytes(source, target) && fchmod(target, mode) == 0)
		return true;
	err_errno(e, "cannot copy %s to %s", from, to);
	unlink(to);
	return false;
}

bool entry_copy(const char *from, const struct stat *info, const char *to, struct err *e)
{
	if (S_ISREG(info->st_mode))
		return file_copy_new(from, to, info->st_mode & ACCESSPERMS, e);
	if (!S_ISLNK(info->st_mode))
		return true;

	char target[PATH_MAX] = "";
	return (readlink(from, target, sizeof target - 1) >= 0 && symlink(target, to) == 0) ||
	       err_errno(e, "cannot copy the link %s", from);
}

bool dir_make_like(const char *path, const struct stat *info, struct err *e)
{
	if (mkdir(path, 0700) != 0)
		return errno == EEXIST || err_errno(e, "cannot make directory %s", path);
	/* Without root every file is the machine's root's, and only one ID is mapped. */
	if (geteuid() == 0 && lchown(path, info->st_uid, info->st_gid) != 0 && errno != EINVAL)
		return err_errno(e, "cannot set the owner of %s", path);
	return chmod(path, (info->st_mode & ALLPERMS) | S_IRWXU) == 0 ||
	       err_errno(e, "cannot set the mode of %s", path);
}

bool owns_host_files(void)
{
	struct stat info;
	return geteuid() == 0 && stat("/usr", &info) == 0 && info.st_uid == 0;
}
