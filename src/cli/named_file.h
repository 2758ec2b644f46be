/* A file that the user named. */
#pragma once

#include "base/err.h"

/* If it cannot be read, says why as Juju does: "open PATH: no such file or directory". */
MUST_USE bool named_file_check(const char *verb, const char *path, struct err *e);
