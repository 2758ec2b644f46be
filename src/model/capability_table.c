/* docs/protocol.md lists these too. */

#include "model/capability.h"

static const struct capability capabilities[] = {
	{ 0 },
};

const struct capability *capabilities_known(void)
{
	return capabilities;
}
