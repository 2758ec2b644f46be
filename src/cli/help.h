#pragma once

#include "cli/command.h"

void help_print(struct invocation *in, const struct command *command);
