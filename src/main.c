/* One binary, several programs: argv picks the role. */

#include <stdio.h>

#include "base/attrs.h"

int main(UNUSED int argc, UNUSED char **argv)
{
	fputs("geas: no role is built yet\n", stderr);
	return 1;
}
