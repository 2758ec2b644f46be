/* Manual pages, from the command tables. */
#pragma once

#include "cli/command.h"

/* Writes geas.1, and geas-COMMAND.1 for each command. */
MUST_USE bool manual_pages_write(struct invocation *in, const char *directory, struct err *e);
