/* create-backup and restore-backup. */
#include "controller/backup.h"

#include <fcntl.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/digest.h"
#include "base/file.h"
#include "cli/families.h"
#include "cli/output.h"
#include "cli/restore.h"
#include "cli/session.h"
#include "net/http_client.h"
#include "net/url.h"
#include "spec/names.h"

struct create_options {
	const char *filename;
	bool no_download;
};

static const char *default_name(struct arena *a)
{
	char stamp[sizeof "20260131-090000"];
	time_t now = clock_wall() / SECOND;
	struct tm parts;

	strftime(stamp, sizeof stamp, "%Y%m%d-%H%M%S", gmtime_r(&now, &parts));
	return arena_printf(a, "juju-backup-%s.tar.gz", stamp);
}

static bool download(struct session *s, int fd, size_t *size, struct err *e)
{
	struct arena *a = s->in->arena;
	const char *notes = s->in->args.count ? s->in->args.items[0] : "";
	struct api_endpoint endpoint = session_endpoint(s);
	struct http_fetch request = {
		.url = arena_printf(a, "/model/%s/backup?notes=%s", s->target.model_uuid,
				    url_escape(a, notes)),
		.user = tag_format(a, TAG_USER, s->target.user),
		.password = s->target.password,
		.reply_fd = &fd,
		.timeout = HOUR, /* nothing comes until the archive is whole */
	};
	struct http_reply reply;

	if (!http_fetch_api(a, &endpoint, &request, &reply, e))
		return false;
	*size = reply.length;
	return fsync(fd) == 0 || err_errno(e, "cannot write the backup");
}

static bool create_backup(struct invocation *in, struct err *e)
{
	struct arena *a = in->arena;
	const struct create_options *options = in->options;
	const char *path = str_or(options->filename, default_name(a));
	struct session *s = session_open_named_model(in, str_or(in->model, "admin/controller"), e);
	if (!s)
		return false;

	/* An earlier backup of that name stays until this one is whole. */
	char *partial = arena_printf(a, "%s.part-XXXXXX", path);
	SCOPED(fd_close) int fd = mkostemp(partial, O_CLOEXEC);
	size_t size = 0;
	if (fd < 0)
		return err_errno(e, "cannot write %s", path);

	const char *checksum = download(s, fd, &size, e) ? sha256_file(a, partial, e) : NULL;
	if (checksum && rename(partial, path) != 0) {
		err_errno(e, "cannot write %s", path);
		checksum = NULL;
	}
	if (!checksum) {
		unlink(partial);
		return false;
	}
	output_printf(in, "backup format version: %d\njuju version:          %s\n", BACKUP_FORMAT,
		      json_get_or(s->login, "server-version", ""));
	output_printf(in, "checksum:              %s\nchecksum format:       SHA-256\n", checksum);
	output_printf(in, "size (B):              %zu\n", size);
	output_info(in, "Downloaded to %s", path);
	return dir_sync(path_parent(a, path), e);
}

struct restore_options {
	const char *file;
};

static bool restore_backup(struct invocation *in, struct err *e)
{
	const struct restore_options *options = in->options;

	if ((in->args.count > 0) == (options->file != NULL))
		return err_set(e, ERR_USAGE, "name one backup file");
	return restore_controller(in, options->file ? options->file : in->args.items[0], e);
}

static const struct flag create_flags[] = {
	{ "filename", 0, "Where to write it (juju-backup-DATE-TIME.tar.gz)",
	  AT(struct create_options, filename) },
	{ "no-download", 0, "Keep it on the controller", AT(struct create_options, no_download),
	  .unbuilt = true },
	{ 0 },
};

static const struct flag restore_flags[] = {
	{ "file", 0, NULL, AT(struct restore_options, file) },
	{ 0 },
};

const struct command backup_commands[] = {
	{
		.name = "create-backup",
		.usage = "[<notes>]",
		.summary = "Save the controller, with all its models, to a file.",
		.help = "The controller keeps running. The file holds its keys, credentials and secrets\n"
			"unencrypted, and nothing of what is on the machines.\n",
		.max_args = 1,
		.shared = WITH_MODEL | WITH_CONTROLLER,
		.flags = create_flags,
		OPTIONS(struct create_options),
		.run = create_backup,
	},
	{
		.name = "restore-backup",
		.usage = "<file>",
		.summary = "Bring a controller back from a backup.",
		.help = "The file says which controller it is. That one is stopped, if it runs, and\n"
			"started again with the backup's models; its present database is set aside.\n"
			"Machines keep running, and those that the backup lacks are left alone.\n",
		.max_args = 1,
		.shared = WITH_LOGIN | WITH_PROMPT,
		.flags = restore_flags,
		OPTIONS(struct restore_options),
		.run = restore_backup,
	},
	{ 0 },
};
