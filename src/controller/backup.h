/* A controller's directory as one archive, and back. docs/backup.md gives the format. */
#pragma once

#include "base/json.h"

#define BACKUP_FORMAT 1
#define BACKUP_METADATA "metadata.json"
#define BACKUP_PREFIX "juju-backup-"
#define BACKUP_SUFFIX ".tar.gz"

/* What an archive that was begun at that time is called. */
const char *backup_file_name(struct arena *a, int64_t time);

/*
 * Writes the archive while the controller runs. It blocks, and is safe on any thread. `metadata`
 * says whose it is, and gains the rest.
 */
MUST_USE bool backup_write(const char *controller_dir, json_t *metadata, int fd, struct err *e);

/* An archive that has been unpacked and checked. The arena removes its files. */
struct backup {
	const char *directory;
	json_t *metadata;
};

/* Unpacks it under `parent`, which must be on the filesystem of the controller's directory. */
MUST_USE bool backup_open(struct arena *a, const char *archive, const char *parent,
			  struct backup *backup, struct err *e);
/* Fails if the directory belongs to another controller. */
MUST_USE bool backup_check_target(const struct backup *backup, const char *controller_dir,
				  struct err *e);
/*
 * Moves it into the directory of a controller that is stopped. If `admin_password` is given, it
 * becomes the user admin's. After a failure, restoring again is safe.
 */
MUST_USE bool backup_restore(const struct backup *backup, const char *controller_dir,
			     const char *admin_password, struct err *e);

/* On a controller's own machine: internal-restore check|apply ARCHIVE DIRECTORY */
#define RESTORE_ROLE "internal-restore"
int restore_role_main(int argc, char **argv);
