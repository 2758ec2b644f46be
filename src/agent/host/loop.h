/* Loop devices, known by the files behind them. */
#pragma once

#include "base/arena.h"
#include "base/err.h"

/* ERR_NOT_SUPPORTED where the machine has none to give. */
MUST_USE bool loop_check_available(struct err *e);
/* The file's device, which is set up if it has none. NULL on failure. */
const char *loop_attach(struct arena *a, const char *file, bool read_only, struct err *e);
/* A device that is still open goes once it is closed. */
MUST_USE bool loop_detach(const char *file, struct err *e);
