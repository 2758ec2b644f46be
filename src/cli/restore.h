/* Restoring a controller, on this host or on its own machine. */
#pragma once

#include "cli/command.h"

/* Returns once it answers. A bad archive is refused before anything is stopped. */
MUST_USE bool restore_controller(struct invocation *in, const char *archive, struct err *e);
