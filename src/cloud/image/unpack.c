#include "cloud/image/unpack.h"

#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/process.h"
#include "cloud/image/decompress.h"
#include "cloud/image/extract.h"
#include "cloud/image/id_range.h"
#include "cloud/image/inspect.h"
#include "cloud/image/oci.h"
#include "cloud/image/role.h"

/* The child keeps the draft's lock, so that no sweep begins while it still writes. */
enum {
	LOCK_FD = FIRST_PASSED_FD,
	INPUT_FD
};

/* In the draft: what the file held, until we know what kind of image that is. */
#define CONTENT "content"

json_t *unpack_image(struct arena *a, const struct draft *draft, int input, const char *tag,
		     struct err *e)
{
	if (!dir_make(path_join(a, draft->path, DRAFT_TREE), S_IRWXU, e))
		return NULL;

	const char *answer = role_run(a, STRINGS_OF(ROLE_UNPACK, draft->path, str_or(tag, "")),
				      (int[]){ draft->lock, input }, 2, e);

	return answer ? json_parse(a, answer, strlen(answer), e) : NULL;
}

/*
 * The draft, through a mount that runs nothing. Once the root has changed, glibc would otherwise
 * load its character set converters from the image.
 */
static int open_draft(const char *path, struct err *e)
{
	struct mount_attr inert = { MOUNT_ATTR_NOEXEC | MOUNT_ATTR_NODEV | MOUNT_ATTR_NOSUID };
	int fd = unshare(CLONE_NEWNS) == 0
			 ? open_tree(AT_FDCWD, path, OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC)
			 : -1;

	if (fd >= 0 && mount_setattr(fd, "", AT_EMPTY_PATH, &inert, sizeof inert) == 0)
		return fd;
	err_errno(e, "cannot make a private mount to unpack in");
	err_set(e, ERR_NOT_SUPPORTED, "%s\n`geas doctor system` names what is missing.", e->msg);
	fd_close(&fd);
	return -1;
}

static bool enter_root(int draft, const char *name, struct err *e)
{
	return (fchdir(draft) == 0 && chroot(name) == 0 && chdir("/") == 0) ||
	       err_errno(e, "cannot enter the image's folder");
}

static bool enter_new_root(int draft, const char *name, struct err *e)
{
	return mkdirat(draft, name, 0755) == 0 ? enter_root(draft, name, e)
					       : err_errno(e, "cannot make the image's folder");
}

static bool apply_layer(int layout, const json_t *descriptor, struct err *e)
{
	SCOPED(fd_close) int file = oci_open_layer(layout, descriptor, e);
	struct decompressor d;

	return file >= 0 && decompress_start(&d, file, e) &&
	       decompress_finish(&d, extract_tar(d.stream, TAR_LAYER, e), e);
}

static json_t *unpack_layout(struct arena *a, int draft, int layout, const char *tag, struct err *e)
{
	struct oci_image image;

	if (!oci_choose(a, layout, tag, &image, e) || !enter_new_root(draft, DRAFT_ROOT, e))
		return NULL;
	for (size_t i = 0; i < json_array_size(image.layers); i++) {
		if (!apply_layer(layout, json_array_get(image.layers, i), e)) {
			err_wrap(e, "layer %zu", i + 1);
			return NULL;
		}
	}

	json_t *facts = inspect_root(a, e);
	if (facts)
		json_put_text(facts, "digest", image.digest);
	return facts;
}

static bool is_directory(const char *path)
{
	struct stat info;

	return lstat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

/* Where in the draft the root file system is, given the file's content at "/". */
static const char *find_root(struct arena *a, struct err *e)
{
	struct strings names;

	STRINGS_EACH (path, STRINGS_OF("/etc", "/usr", "/bin", "/sbin", "/lib"))
		if (dir_exists(path))
			return CONTENT;
	if (is_directory("/rootfs"))
		return CONTENT "/rootfs";
	if (file_exists("/manifest.json"))
		return err_null(e, ERR_NOT_SUPPORTED,
				"it is in Docker's older format; convert it with"
				" `skopeo copy docker-archive:FILE oci-archive:NEW-FILE`");
	if (!dir_list(a, "/", &names, e))
		return NULL;
	return err_null(e, ERR_NOT_VALID,
			"it is not a root file system: at its top is %s, and no etc, usr or bin",
			names.count ? names.items[0] : "nothing");
}

static json_t *unpack_file(struct arena *a, int draft, const char *tag, struct err *e)
{
	struct decompressor d;

	if (!decompress_start(&d, INPUT_FD, e))
		return NULL;

	bool extracted = enter_new_root(draft, CONTENT, e) && extract_tar(d.stream, TAR_WHOLE, e);
	if (!decompress_finish(&d, extracted, e))
		return NULL;

	SCOPED(fd_close) int content = open("/", O_PATH | O_CLOEXEC);
	if (oci_is_layout(content))
		return unpack_layout(a, draft, content, tag, e);
	if (tag)
		return err_null(e, ERR_NOT_VALID, "only an OCI layout has tags");

	const char *root = find_root(a, e);
	if (!root)
		return NULL;
	if (renameat(draft, root, draft, DRAFT_ROOT) != 0) {
		err_errno(e, "cannot move the image's folder");
		return NULL;
	}
	return enter_root(draft, DRAFT_ROOT, e) ? inspect_root(a, e) : NULL;
}

static bool unpack(const char *path, const char *tag, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct stat input;

	if (!id_range_enter(e))
		return false;
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	signal(SIGPIPE, SIG_IGN);
	umask(022);

	SCOPED(fd_close) int draft = open_draft(path, e);
	if (draft < 0)
		return false;

	const json_t *facts = fstat(INPUT_FD, &input) == 0 && S_ISDIR(input.st_mode)
				      ? unpack_layout(&a, draft, INPUT_FD, tag, e)
				      : unpack_file(&a, draft, tag, e);
	return facts && (dprintf(STDOUT_FILENO, "%s", json_text(&a, facts)) > 0 ||
			 err_errno(e, "cannot answer"));
}

/* internal-unpack-image DRAFT TAG */
int unpack_main(int argc, char **argv)
{
	struct err e = { ERR_USAGE, "only geas itself runs " ROLE_UNPACK };

	role_exit(argc == 3 && unpack(argv[1], str_or(argv[2], NULL), &e), &e);
}
