/* Backups that wait in the controller's directory until somebody downloads them. */
#pragma once

#include "controller/daemon/state.h"

/* Answers the question of Backups.Create. */
void stored_backup_start(struct daemon *daemon, struct hub_job *job);
/* The path of the archive that a client names, by its path or its name. NULL if there is none. */
const char *stored_backup_find(struct arena *a, const struct daemon *daemon, const char *id,
			       struct err *e);
