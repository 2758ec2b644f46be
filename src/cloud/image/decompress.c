#include "cloud/image/decompress.h"

#include <archive.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#include <zlib.h>

#include "base/file.h"
#include "base/process.h"

#define CHUNK (256 * KIB)
#define TAR_BLOCK 512
#define GZIP_MAGIC "\x1f\x8b"
#define SQUASHFS_MAGIC "hsqs"
/* A spawned program's errors would go where its output goes. */
#define SQUASHFS_TO_TAR "exec sqfs2tar /dev/fd/3 >&4"
#define COMMAND_NOT_FOUND 127

static bool damaged(const char *cause, struct err *e)
{
	return err_set(e, ERR_NOT_VALID, "it is damaged or cut short (%s)",
		       str_or(cause, "cannot decompress it"));
}

/* False if the reader has given up. */
static bool pass_on(struct decompressor *d, const char *bytes, size_t length)
{
	d->length += length;
	return fd_write_all(d->sink, bytes, length);
}

/* libarchive would not check the CRC. */
static bool copy_gzip(struct decompressor *d, char *chunk)
{
	gzFile file = gzdopen(dup(d->file), "r");
	int got = 0, code = Z_OK;

	if (!file)
		return err_errno(&d->e, "cannot read it");
	gzbuffer(file, CHUNK / 2);
	while ((got = gzread(file, chunk, CHUNK)) > 0 && pass_on(d, chunk, (size_t)got))
		continue;

	/* It begins with the descriptor's number. */
	const char *message = gzerror(file, &code);
	bool ok = code == Z_OK || damaged(str_after(strchrnul(message, ':'), ": "), &d->e);
	gzclose(file);
	return ok;
}

static bool copy_other(struct decompressor *d, char *chunk)
{
	struct archive *file = archive_read_new();
	struct archive_entry *entry = NULL;
	la_ssize_t got = 0;

	archive_read_support_filter_xz(file);
	archive_read_support_filter_zstd(file);
	archive_read_support_filter_bzip2(file);
	archive_read_support_format_empty(file);
	archive_read_support_format_raw(file);

	int status = archive_read_open_fd(file, d->file, CHUNK);
	if (status == ARCHIVE_OK)
		status = archive_read_next_header(file, &entry);
	while (status == ARCHIVE_OK && (got = archive_read_data(file, chunk, CHUNK)) > 0 &&
	       pass_on(d, chunk, (size_t)got))
		continue;

	bool ok = (status >= ARCHIVE_OK && got >= 0) || damaged(archive_error_string(file), &d->e);
	archive_read_free(file);
	return ok;
}

static bool begins_with(int file, const char *magic)
{
	char start[sizeof SQUASHFS_MAGIC] = { 0 };

	return pread(file, start, strlen(magic), 0) > 0 && str_eq(start, magic);
}

static void *copy(void *context)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct decompressor *d = context;
	char *chunk = arena_alloc(&a, CHUNK);

	d->ok = begins_with(d->file, GZIP_MAGIC) ? copy_gzip(d, chunk) : copy_other(d, chunk);
	/* `umoci insert` ends a layer with the last byte of its last file. */
	pass_on(d, (char[TAR_BLOCK]){ 0 }, (TAR_BLOCK - d->length % TAR_BLOCK) % TAR_BLOCK);
	fd_close(&d->sink);
	return NULL;
}

static bool start_program(struct decompressor *d, struct err *e)
{
	const char *argv[] = { "/bin/sh", "-c", SQUASHFS_TO_TAR, NULL };
	int fds[] = { d->file, d->sink };

	d->complaints = memfd_create("complaints", MFD_CLOEXEC);
	struct spawn spawn = { argv, .output = d->complaints, .passed = { fds, COUNT_OF(fds) } };
	bool ok = d->complaints >= 0 ? process_spawn(&spawn, &d->program, e)
				     : err_errno(e, "cannot start a process");
	fd_close(&d->sink);
	return ok;
}

static bool finish_program(struct decompressor *d)
{
	SCOPED(arena_free) struct arena a = { 0 };
	SCOPED(fd_close) int complaints = d->complaints;
	int status = process_reap(d->program);

	if (status == 0 || (WIFSIGNALED(status) && WTERMSIG(status) == SIGPIPE))
		return true;
	if (WIFEXITED(status) && WEXITSTATUS(status) == COMMAND_NOT_FOUND)
		return err_set(&d->e, ERR_NOT_SUPPORTED,
			       "it is a squashfs, which needs sqfs2tar;"
			       " install it with `sudo apt install squashfs-tools-ng`");
	lseek(complaints, 0, SEEK_SET);

	const char *text = str_or(fd_read_all(&a, complaints, MIB, NULL, &d->e), "");
	return damaged(arena_printf(&a, "sqfs2tar %s: %s", process_describe_end(&a, status),
				    str_last_line(str_trim(&a, text))),
		       &d->e);
}

bool decompress_start(struct decompressor *d, int file, struct err *e)
{
	int ends[2];

	if (lseek(file, 0, SEEK_SET) != 0 || pipe2(ends, O_CLOEXEC) != 0)
		return err_errno(e, "cannot read it");
	/* Room for one side to run ahead. A smaller pipe is only slower. */
	fcntl(ends[0], F_SETPIPE_SZ, (int)MIB);
	*d = (struct decompressor){ .stream = ends[0], .file = file, .sink = ends[1] };
	if (begins_with(file, SQUASHFS_MAGIC))
		return start_program(d, e);
	errno = pthread_create(&d->thread, NULL, copy, d);
	return errno == 0 || err_errno(e, "cannot start a thread");
}

bool decompress_finish(struct decompressor *d, bool reader_ok, struct err *e)
{
	char rest[16 * KIB];

	/* A checksum comes after the end of the archive. */
	while (reader_ok && read(d->stream, rest, sizeof rest) > 0)
		continue;
	fd_close(&d->stream);
	if (d->program)
		d->ok = finish_program(d);
	else
		pthread_join(d->thread, NULL);
	if (!d->ok)
		*e = d->e;
	return d->ok && reader_ok;
}
