#include "cloud/image/inspect.h"

#include <fcntl.h>
#include <fts.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "spec/executable.h"
#include "spec/os_base.h"

#define OS_RELEASE_LIMIT (64 * KIB)
#define ELF_HEADER_SIZE 64

int open_regular(int directory, const char *path, struct err *e)
{
	int fd = openat(directory, path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
	struct stat info;

	if (fd < 0 || fstat(fd, &info) != 0)
		err_errno(e, "cannot read %s", path);
	else if (!S_ISREG(info.st_mode))
		err_set(e, ERR_NOT_VALID, "%s is not a regular file", path);
	else
		return fd;
	fd_close(&fd);
	return -1;
}

static const char *find_base(struct arena *a)
{
	STRINGS_EACH (path, STRINGS_OF("/etc/os-release", "/usr/lib/os-release")) {
		struct err absent;
		SCOPED(fd_close) int fd = open_regular(AT_FDCWD, path, &absent);

		if (fd < 0)
			continue;

		const char *text = fd_read_all(a, fd, OS_RELEASE_LIMIT, NULL, &absent);
		const char *base = base_from_os_release(a, text);
		/* The name of a system that gives none. */
		return str_after(base, "linux@") ? NULL : base;
	}
	return NULL;
}

/* /sbin/init may also be a link to another init system, such as busybox. */
static const char *find_systemd(struct arena *a)
{
	STRINGS_EACH (path, STRINGS_OF("/sbin/init", "/lib/systemd/systemd",
				       "/usr/lib/systemd/systemd")) {
		char real[PATH_MAX];

		if (realpath(path, real) && !dir_exists(real) &&
		    str_has_word("init systemd", path_base(real)))
			return arena_strdup(a, path);
	}
	return NULL;
}

static const char *find_architecture(struct arena *a, const char *init)
{
	STRINGS_EACH (path, STRINGS_OF(str_or(init, "/sbin/init"), "/bin/sh", "/usr/bin/env")) {
		struct err absent;
		SCOPED(fd_close) int fd = open_regular(AT_FDCWD, path, &absent);
		char header[ELF_HEADER_SIZE];
		ssize_t got = fd < 0 ? 0 : read(fd, header, sizeof header);
		const char *found = got > 0 ? architecture_of_elf(a, header, (size_t)got) : NULL;

		if (found)
			return found;
	}
	return version_architecture();
}

static int64_t measure_tree(void)
{
	FTS *walk = fts_open((char *[]){ "/", NULL }, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
	int64_t size = 0;

	if (!walk)
		return 0;
	for (const FTSENT *file; (file = fts_read(walk));)
		if (file->fts_info == FTS_F)
			size += file->fts_statp->st_size / (int64_t)file->fts_statp->st_nlink;
	fts_close(walk);
	return size;
}

json_t *inspect_root(struct arena *a, struct err *e)
{
	const char *init = find_systemd(a);
	const char *architecture = find_architecture(a, init);
	json_t *facts = json_keep(a, json_object());

	if (!str_eq(architecture, version_architecture()))
		return err_null(e, ERR_NOT_VALID, "it is for %s, and this host is %s", architecture,
				version_architecture());
	json_put_nonempty(facts, "true-base", find_base(a));
	json_put_nonempty(facts, "init", init);
	json_put_text(facts, "architecture", architecture);
	json_put_int(facts, "size", measure_tree());
	return facts;
}
