/* docs/protocol.md lists these too. */

#include "model/machine/capability.h"

static const struct capability capabilities[] = {
	{ CAPABILITY_EXEC_USER, "run a command as another user",
	  .needed_by_task = "SELECT 1 FROM task WHERE id = ? AND unit_id IS NULL"
			    " AND parameters ->> 'user' IS NOT NULL" },
	{ CAPABILITY_KILL_HOOK, "kill a hook" },
	{ CAPABILITY_PUSH_PARTS, "take a wanted state of more than 64 MiB" },
	{ CAPABILITY_PUSH_ITEMS, "take its relations and secrets one at a time" },
	{ CAPABILITY_CHARM_PATCHES, "unpack a charm that geas dev sent as a patch",
	  .needed_by_machine = "SELECT 1 FROM unit JOIN edition ON edition.id = edition_id"
			       " JOIN charm ON charm.id = charm_id"
			       " WHERE machine_id = ? AND original_id IS NOT NULL" },
	{ CAPABILITY_DEBUG_HOOKS, "hold hooks for debugging" },
	{ CAPABILITY_MACHINE_SETTINGS, "follow a change of proxy, apt or snap settings",
	  .needed_by_machine = "SELECT 1 FROM missing_capability WHERE machine_id = ? AND missed"
			       " AND name = '" CAPABILITY_MACHINE_SETTINGS "'" },
	{ CAPABILITY_REMOTE_RELATIONS, "relate to another model",
	  .needed_by_machine =
		  "SELECT 1 FROM unit JOIN remote_relation USING (application_id) WHERE machine_id = ?" },
	{ CAPABILITY_NETWORKS, "give a charm the addresses of a bound space",
	  .needed_by_machine =
		  "SELECT 1 FROM unit JOIN binding USING (application_id)"
		  " JOIN space ON space.id = space_id WHERE machine_id = ? AND number != 0" },
	{ 0 },
};

const struct capability *capabilities_known(void)
{
	return capabilities;
}
