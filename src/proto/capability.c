#include "proto/capability.h"

struct strings agent_capabilities(void)
{
	static const char *names[] = { CAPABILITY_EXEC_USER,        CAPABILITY_KILL_HOOK,
				       CAPABILITY_PUSH_PARTS,       CAPABILITY_PUSH_ITEMS,
				       CAPABILITY_CHARM_PATCHES,    CAPABILITY_DEBUG_HOOKS,
				       CAPABILITY_MACHINE_SETTINGS, CAPABILITY_REMOTE_RELATIONS,
				       CAPABILITY_NETWORKS };

	return (struct strings){ names, COUNT_OF(names) };
}
