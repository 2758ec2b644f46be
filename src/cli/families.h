/* The commands, family by family. */
#pragma once

#include "cli/command.h"

extern const struct command help_commands[];

/* Every table above, then NULL. */
extern const struct command *const command_families[];
