/* How the user reaches packages: indexes, certificates, proxies and credentials. */
#pragma once

#include "base/json.h"

/*
 * Adds to `environment` what the user's variables and pip.conf say, for pip and uv alike, and to
 * `lent`, as {PATH IN THE SANDBOX: PATH ON THE HOST}, the files that those settings need.
 */
MUST_USE bool user_settings_read(struct arena *a, json_t *environment, json_t *lent, struct err *e);
