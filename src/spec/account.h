/* Users of this machine. A static binary cannot use NSS, so only the files are read. */
#pragma once

#include <sys/types.h>

#include "base/err.h"
#include "base/str.h"

#define LOG_GROUP "adm"

struct account {
	uid_t uid;
	gid_t gid;
	const char *home, *shell;
};

/* `path` is a file like /etc/passwd. ERR_NOT_FOUND if it has no such user. */
MUST_USE bool account_find(struct arena *a, const char *path, const char *name,
			   struct account *account, struct err *e);

/* False if this machine has no LOG_GROUP. */
bool account_log_group(const char *user, gid_t *id, bool *is_member);
