/* local.json: whose directory this is, and what its machines take from the user's environment. */
#pragma once

#include "base/json.h"

#define SETTINGS_FILE "local.json"

struct local_settings {
	const char *controller_uuid;
	struct strings hidden; /* directories of the host that machines see empty */
	const char *share;     /* a directory of the host that they see as /run/share, or NULL */
};

MUST_USE bool local_settings_read(struct arena *a, const char *controller_dir,
				  struct local_settings *settings, struct err *e);
