#include "cli/families.h"

const struct command *const command_families[] = {
	help_commands,
	NULL,
};
