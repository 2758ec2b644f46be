#include "cli/cli.h"

#include <stdio.h>

#include "base/attrs.h"

int cli_main(UNUSED int argc, UNUSED char **argv)
{
	fputs("ERROR no command is built yet\n", stderr);
	return 1;
}
