/* Making a backup. */

#include <errno.h>
#include <fnmatch.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "controller/backup/backup.h"
#include "controller/backup/tarball.h"
#include "controller/directory/directory.h"
#include "spec/version.h"
#include "store/store.h"

/* Everything else is kept, so that a new kind of file cannot be forgotten. */
/* clang-format off */
static const char *const left_out[] = {
	"state.db*", /* it is copied through SQLite */
	RAFT_DIR, RETIRED_DIR, MEMBERS_DIR, /* a cluster is restored as a single controller */
	BACKUPS_DIR, LOGS_DIR, UPLOADS_DIR, REPLACED_DIR, PID_FILE, "*.log*", "*.id", "*.lock", "*.tmp-*",
	/* The local cloud's: machines are no part of a controller. */
	"addresses", "layer*", "local.json", "machines", "network", "storage",
};
/* clang-format on */

static bool is_left_out(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(left_out); i++)
		if (fnmatch(left_out[i], name, 0) == 0)
			return true;
	return false;
}

/* The controller replaces files and never edits them, so a link is as good as a copy. */
static bool link_files(struct arena *a, const char *dir, const char *stage, struct err *e)
{
	struct strings names, paths = { 0 };

	if (!dir_list(a, dir, &names, e))
		return false;
	for (size_t i = 0; i < names.count; i++)
		if (!is_left_out(names.items[i]) && !files_below(a, dir, names.items[i], &paths, e))
			return false;
	for (size_t i = 0; i < paths.count; i++) {
		const char *source = path_join(a, dir, paths.items[i]);
		const char *target = path_join(a, stage, paths.items[i]);

		if (!dir_make(path_parent(a, target), PRIVATE_DIR, e))
			return false;
		if (link(source, target) != 0 && errno != EEXIST && errno != ENOENT)
			return err_errno(e, "cannot link %s", source);
	}
	return true;
}

/* Linking twice catches both a file that goes just after the snapshot and one that just came. */
static bool gather(struct arena *a, const char *dir, const char *stage, struct err *e)
{
	return link_files(a, dir, stage, e) &&
	       store_copy(path_join(a, dir, STORE_FILE), path_join(a, stage, STORE_FILE), e) &&
	       link_files(a, dir, stage, e);
}

static bool check_or_drop_files(struct arena *a, const char *stage, const json_t *metadata,
				struct err *e)
{
	if (str_eq(json_get_text(metadata, "only"), "database"))
		return tree_remove(path_join(a, stage, BLOBS_DIR), e);
	if (!backup_check_essentials(stage, e))
		return err_wrap(e, "the controller's directory could not be restored");
	if (backup_check_files(stage, e))
		return true;
	return e->code == ERR_NOT_VALID &&
	       err_set(e, e->code,
		       "%s. Put it back in the controller's directory, or supply it again with"
		       " \"geas refresh\" or \"geas attach-resource\"",
		       e->msg);
}

static bool pack(struct arena *a, const char *stage, json_t *metadata, int fd, struct err *e)
{
	struct strings names, paths = { 0 };

	json_put_int(metadata, "format-version", BACKUP_FORMAT);
	json_put_text(metadata, "version", version_current());
	json_put_text(metadata, "architecture", version_architecture());
	json_put_text(metadata, "started", time_format(a, clock_wall()));
	if (!dir_list(a, stage, &names, e) ||
	    !controller_file_write(stage, BACKUP_METADATA,
				   arena_printf(a, "%s\n", json_text(a, metadata)), e))
		return false;
	strings_add(a, &paths, BACKUP_METADATA);
	/* Reading the database has left its empty journals. */
	for (size_t i = 0; i < names.count; i++)
		if (!str_after(names.items[i], STORE_FILE "-") &&
		    !files_below(a, stage, names.items[i], &paths, e))
			return false;
	return tarball_write(fd, stage, paths, e);
}

bool backup_write(const char *controller_dir, json_t *metadata, int fd, struct err *e)
{
	SCOPED(arena_free) struct arena a = { 0 };
	char *stage = arena_printf(&a, "%s/" UPLOADS_DIR "/backup-XXXXXX", controller_dir);
	struct err cleanup;

	if (!mkdtemp(stage))
		return err_errno(e, "cannot make directory %s", stage);

	bool ok = gather(&a, controller_dir, stage, e) &&
		  check_or_drop_files(&a, stage, metadata, e) && pack(&a, stage, metadata, fd, e);
	return (tree_remove(stage, ok ? e : &cleanup) && ok) || err_wrap(e, "making the backup");
}
