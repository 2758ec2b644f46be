#include "cli/charm_source.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/digest.h"
#include "base/file.h"
#include "cli/output.h"
#include "spec/charm.h"
#include "spec/charm_archive.h"

/* Smaller uploads are over before anyone could read a message. */
#define ANNOUNCED_UPLOAD_SIZE (8 * MIB)

static bool is_path(const char *reference)
{
	return reference[0] == '.' || reference[0] == '/';
}

static bool open_path(struct arena *a, const char *path, struct charm_source *source, struct err *e)
{
	if (!file_exists(path) && !dir_exists(path))
		return err_set(e, ERR_NOT_FOUND, "no charm was found at \"%s\"", path);
	*source = (struct charm_source){ .charm = charm_read(a, path, e), .path = path };
	return source->charm != NULL;
}

static bool open_uploaded(struct session *s, const char *url, struct charm_source *source,
			  struct err *e)
{
	json_t *params = json_pack("{s:o}", "url", json_from_text(url));

	source->charm = session_call(s, "Charms.CharmInfo", params, e);
	source->path = NULL;
	source->url = json_get_or(source->charm, "url", url);
	return source->charm != NULL;
}

bool charm_source_open(struct session *s, const char *reference, struct charm_source *source,
		       struct err *e)
{
	if (is_path(reference))
		return open_path(s->in->arena, reference, source, e);
	if (str_after(reference, "local:"))
		return open_uploaded(s, reference, source, e);
	if (file_exists(reference) || dir_exists(reference))
		return err_set(e, ERR_NOT_VALID,
			       "the charm \"%s\" is ambiguous: a bare name means Charmhub; "
			       "for the local one, write ./%s",
			       reference, reference);
	return err_set(e, ERR_NOT_IMPLEMENTED,
		       "cannot fetch \"%s\": Charmhub is not implemented; "
		       "give the path of a charm, starting with ./ or /",
		       reference);
}

/* The file has no name, so nothing is left behind however the command ends. */
static int pack_to_temporary_file(struct arena *a, const char *directory, struct err *e)
{
	char *name = path_join(a, str_or(getenv("TMPDIR"), "/tmp"), "geas-charm-XXXXXX");
	int fd = mkostemp(name, O_CLOEXEC);

	if (fd < 0) {
		err_errno(e, "creating %s", name);
		return -1;
	}
	unlink(name);
	if (!charm_pack(directory, arena_printf(a, "/proc/self/fd/%d", fd), e))
		fd_close(&fd);
	return fd;
}

static int open_archive(struct arena *a, const char *path, struct err *e)
{
	if (dir_exists(path))
		return pack_to_temporary_file(a, path, e);
	if (!charm_archive_check(path, e))
		return -1;

	int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		err_errno(e, "opening %s", path);
	return fd;
}

static json_t *send_archive(struct session *s, const char *name, int fd, struct err *e)
{
	struct stat file;
	void *bytes = MAP_FAILED;

	if (fstat(fd, &file) == 0)
		bytes = mmap(NULL, file.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
	if (bytes == MAP_FAILED) {
		err_errno(e, "reading the archive");
		return NULL;
	}

	size_t size = file.st_size;

	if (size >= ANNOUNCED_UPLOAD_SIZE)
		output_progress(s->in, "Uploading %s (%zu MiB)", name, size / MIB);

	json_t *reply = session_upload(s, "charms?schema=local", "application/zip", bytes, size, e);

	output_progress_end(s->in);
	munmap(bytes, size);
	return reply;
}

bool charm_source_upload(struct session *s, struct charm_source *source, struct err *e)
{
	if (source->url)
		return true;

	SCOPED(fd_close) int fd = open_archive(s->in->arena, source->path, e);

	if (fd < 0)
		return false;

	json_t *reply = send_archive(s, charm_source_name(source), fd, e);

	if (!reply)
		return err_wrap(e, "uploading %s", source->path);
	source->url = json_get_text(reply, "charm-url");
	return source->url ||
	       err_set(e, ERR_INTERNAL, "the controller gave no URL for %s", source->path);
}

json_t *charm_source_describe(struct arena *a, const struct charm_source *source, struct err *e)
{
	SCOPED(fd_close) int fd = open_archive(a, source->path, e);
	const char *sha256 =
		fd < 0 ? NULL : sha256_file(a, arena_printf(a, "/proc/self/fd/%d", fd), e);

	if (!sha256)
		return NULL;
	return json_keep(a, json_pack("{s:s, s:I, s:O}", "sha256", sha256, "size",
				      (json_int_t)lseek(fd, 0, SEEK_END), "charm", source->charm));
}

bool charm_source_put(struct session *s, struct charm_source *source, json_t *params, struct err *e)
{
	if (s->in->dry_run && !source->url)
		return json_object_set(params, "pending-charm",
				       charm_source_describe(s->in->arena, source, e)) == 0;
	if (!charm_source_upload(s, source, e))
		return false;
	json_put_text(params, "charm-url", source->url);
	return true;
}

const char *charm_source_name(const struct charm_source *source)
{
	return json_get_or(json_object_get(source->charm, "meta"), "name", "");
}

const char *charm_source_revision(const struct charm_source *source)
{
	const char *hyphen = strrchr(str_or(source->url, ""), '-');

	return hyphen ? hyphen + 1 : "0";
}
