/* create-backup, download-backup and restore-backup. */

#include "base/clock.h"
#include "base/digest.h"
#include "base/file.h"
#include "cli/client/agent_files.h"
#include "cli/client/controller_check.h"
#include "cli/client/session.h"
#include "cli/cmd/controller/context.h"
#include "cli/command_list.h"
#include "cli/render/output.h"
#include "cli/saved_file.h"
#include "lifecycle/lifecycle.h"
#include "net/url.h"
#include "spec/backup_format.h"

struct create_options {
	const char *filename;
	bool no_download;
};

/* An earlier file of that name stays until this one is whole. Gives its checksum and size. */
static bool save(struct session *s, struct http_fetch request, const char *path,
		 struct file_digest *digest, struct err *e)
{
	struct arena *a = s->in->arena;
	SCOPED(saved_file_close) struct saved_file file = { 0 };
	struct http_reply reply;

	request.reply_fd = &file.fd;
	request.timeout = HOUR; /* of a new archive, nothing comes until it is whole */
	return saved_file_begin(a, &file, path, e) && session_fetch(s, request, &reply, e) &&
	       file_digest(a, file.fd, digest, e) && saved_file_finish(&file, 0600, e);
}

static struct session *open_controller_model(struct invocation *in, struct err *e)
{
	return session_open_named_model(in, str_or(in->model, "admin/controller"), e);
}

static void print_description(struct invocation *in, const json_t *backup)
{
	/* clang-format off */
	static const char *const lines[][2] = {
		{ "format-version", "backup format version:" },
		{ "version", "juju version:" },
		{ "base", "base:" },
		{ "controller-uuid", "controller UUID:" },
		{ "model", "model UUID:" },
		{ "machine", "machine ID:" },
		{ "hostname", "created on host:" },
		{ "checksum", "checksum:" },
		{ "checksum-format", "checksum format:" },
		{ "size", "size (B):" },
		{ "stored", "stored:" },
		{ "started", "started:" },
		{ "finished", "finished:" },
		{ "notes", "notes:" },
	};
	/* clang-format on */

	for (size_t i = 0; i < COUNT_OF(lines); i++) {
		const json_t *value = json_object_get(backup, lines[i][0]);

		if (value)
			output_printf(in, "%-23s%s\n", lines[i][1],
				      json_string_value(value) ?: json_text(in->arena, value));
	}
}

static bool keep_on_controller(struct session *s, const char *notes, struct err *e)
{
	json_t *backup = session_call(s, "Backups.Create",
				      json_pack("{s:o}", "notes", json_from_text(notes)), e);

	if (!backup)
		return false;
	print_description(s->in, backup);
	output_info(s->in, "Remote backup stored on the controller as %s",
		    json_get_or(backup, "filename", ""));
	return true;
}

/* This route leaves nothing on the controller, however the download ends. */
static bool download_new(struct session *s, const char *notes, const char *path, struct err *e)
{
	struct arena *a = s->in->arena;
	struct http_fetch request = { .url = arena_printf(a, "backup?notes=%s",
							  url_escape(a, notes)) };
	json_t *backup = json_keep(a, json_object());
	struct file_digest digest;

	json_put_text(backup, "started", time_format(a, clock_wall()));
	if (!save(s, request, path, &digest, e))
		return false;
	json_put_int(backup, "format-version", BACKUP_FORMAT);
	json_put_text(backup, "version", json_get_text(s->login, "server-version"));
	json_put_text(backup, "controller-uuid",
		      str_after(json_get_or(s->login, "controller-tag", ""), "controller-"));
	json_put_text(backup, "model", s->target.model_uuid);
	json_put_text(backup, "checksum", digest.sha256);
	json_put_text(backup, "checksum-format", "SHA-256");
	json_put_int(backup, "size", digest.size);
	json_put_text(backup, "finished", time_format(a, clock_wall()));
	json_put_text(backup, "notes", notes);
	print_description(s->in, backup);
	output_info(s->in, "Downloaded to %s", path);
	return true;
}

static bool create_backup(struct invocation *in, struct err *e)
{
	const struct create_options *options = in->options;
	const char *notes = in->args.count ? in->args.items[0] : "";
	const char *path = str_or(options->filename, backup_file_name(in->arena, clock_wall()));

	if (options->no_download && options->filename)
		return err_set(e, ERR_USAGE, "cannot mix --no-download and --filename");

	struct session *s = open_controller_model(in, e);
	return s && (options->no_download ? keep_on_controller(s, notes, e)
					  : download_new(s, notes, path, e));
}

static bool download_backup(struct invocation *in, struct err *e)
{
	const struct create_options *options = in->options;

	if (in->args.count == 0 || str_empty(path_base(in->args.items[0])))
		return err_set(e, ERR_USAGE, "missing filename");

	const char *id = in->args.items[0];
	const char *path = str_or(options->filename, path_base(id));
	const char *body = json_text(
		in->arena, json_keep(in->arena, json_pack("{s:o}", "id", json_from_text(id))));
	struct http_fetch request = {
		.url = "backups",
		.content_type = "application/json",
		.body = { body, strlen(body) },
	};
	struct session *s = open_controller_model(in, e);
	struct file_digest digest;

	if (!s ||
	    !controller_check_release(s->target.controller, s->login, 101, "download-backup", e) ||
	    !save(s, request, path, &digest, e))
		return false;
	output_printf(in, "%s\n", path);
	return true;
}

struct restore_options {
	const char *file, *placement;
	struct strings binaries;
};

static bool restore_backup(struct invocation *in, struct err *e)
{
	const struct restore_options *options = in->options;

	if ((in->args.count > 0) == (options->file != NULL))
		return err_set(e, ERR_USAGE, "name one backup file");

	const json_t *binaries =
		agent_files_beside_own(in->arena, &(struct agent_files){ 0 }, options->binaries, e);
	return binaries && restore_controller(lifecycle_of(in),
					      options->file ? options->file : in->args.items[0],
					      options->placement, binaries,
					      in->dry_run ? in->preview : NULL, e);
}

static const struct flag create_flags[] = {
	{ "filename", 0, "Where to write it (juju-backup-DATE-TIME.tar.gz)",
	  AT(struct create_options, filename) },
	{ "no-download", 0, "Keep it on the controller, for download-backup",
	  AT(struct create_options, no_download) },
	{ 0 },
};

static const struct flag download_flags[] = {
	{ "filename", 0, "Where to write it (its own name)", AT(struct create_options, filename) },
	{ 0 },
};

static const struct flag restore_flags[] = {
	{ "agent-binary", 0, "This version of Geas, for a controller of another architecture",
	  AT(struct restore_options, binaries) },
	{ "file", 0, NULL, AT(struct restore_options, file) },
	{ "to", 0, "Where to replace a lost machine: a MAAS node, or ssh:[USER@]HOST",
	  AT(struct restore_options, placement) },
	{ 0 },
};

const struct command cmd_create_backup = {
	.name = "create-backup",
	.usage = "[<notes>]",
	.summary = "Save the controller, with all its models, to a file.",
	.help = "The controller keeps running. The file holds its keys, credentials and secrets\n"
		"unencrypted, and nothing of what is on the machines.\n",
	.max_args = 1,
	.shared = WITH_MODEL | WITH_CONTROLLER,
	OPTIONS(struct create_options, create_flags),
	.run = create_backup,
};

const struct command cmd_download_backup = {
	.name = "download-backup",
	.usage = "<path on the controller>",
	.summary = "Fetch a backup that create-backup --no-download left on the controller.",
	.help = "The controller deletes its copy once it has sent all of it.\n",
	.max_args = 1,
	.shared = WITH_MODEL | WITH_CONTROLLER,
	OPTIONS(struct create_options, download_flags),
	.run = download_backup,
};

const struct command cmd_restore_backup = {
	.name = "restore-backup",
	.usage = "<file>",
	.summary = "Bring a controller back from a backup.",
	.help = "The file says which controller it is. That one is stopped, if it runs, and\n"
		"started again with the backup's models; its present database is set aside.\n"
		"Machines keep running, and those that the backup lacks are left alone.\n"
		"\n"
		"A controller whose machine is lost gets another at the same address. On LXD\n"
		"that is made for you; elsewhere, name it with --to.\n"
		"\n"
		"Examples:\n"
		"    geas restore-backup prod.tar.gz --dry-run\n"
		"    geas restore-backup prod.tar.gz --to ssh:ops@192.0.2.7\n",
	.max_args = 1,
	.shared = WITH_LOGIN | WITH_PROMPT | WITH_PREVIEW,
	OPTIONS(struct restore_options, restore_flags),
	.run = restore_backup,
};
