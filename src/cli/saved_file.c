#include "cli/saved_file.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/scratch.h"

bool saved_file_begin(struct arena *a, struct saved_file *file, const char *path, struct err *e)
{
	struct stat info;

	if (path && dir_exists(path))
		return err_set(e, ERR_NOT_VALID, "cannot write %s: it is a directory", path);

	bool replaces = path && (lstat(path, &info) != 0 || S_ISREG(info.st_mode));
	const char *directory = replaces ? path_parent(a, path) : str_or(getenv("TMPDIR"), "/tmp");
	char *partial = path_join(a, directory, ".geas-part-XXXXXX");
	int fd = mkostemp(partial, O_CLOEXEC);
	if (fd < 0)
		return err_errno(e, "cannot write %s", replaces ? path : directory);

	*file = (struct saved_file){ path, partial, fd, replaces };
	return scratch_guard(a, partial, e);
}

static bool copy(int from, int to)
{
	char chunk[64 * KIB];
	off_t offset = 0;

	for (ssize_t got; (got = pread(from, chunk, sizeof chunk, offset)) != 0; offset += got)
		if (got < 0 || !fd_write_all(to, chunk, (size_t)got))
			return false;
	return true;
}

static bool write_through(const struct saved_file *file, mode_t mode, struct err *e)
{
	if (!file->path)
		return copy(file->fd, STDOUT_FILENO) || err_errno(e, "cannot write the output");

	SCOPED(fd_close) int to = open(file->path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, mode);
	return (to >= 0 && copy(file->fd, to)) || err_errno(e, "cannot write %s", file->path);
}

bool saved_file_finish(struct saved_file *file, mode_t mode, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };

	if (!file->replaces)
		return write_through(file, mode, e);

	mode_t mask = umask(0);
	umask(mask);
	if (fchmod(file->fd, mode & ~mask) != 0 || fsync(file->fd) != 0 ||
	    rename(file->partial, file->path) != 0)
		return err_errno(e, "cannot write %s", file->path);
	*file->partial = '\0';
	return dir_sync(path_parent(&a, file->path), e);
}

void saved_file_close(struct saved_file *file)
{
	if (!file->partial)
		return;
	if (*file->partial)
		unlink(file->partial);
	close(file->fd);
}
