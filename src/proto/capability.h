/*
 * What an agent can do that those of 3.6.100 cannot. An agent ignores what it does not know, so it
 * names its capabilities in Hello. A released name never changes its meaning.
 */
#pragma once

#include "base/str.h"

#define CAPABILITY_EXEC_USER "exec-user"
#define CAPABILITY_KILL_HOOK "kill-hook"
#define CAPABILITY_PUSH_PARTS "push-parts"
#define CAPABILITY_PUSH_ITEMS "push-items"
#define CAPABILITY_CHARM_PATCHES "charm-patches"
#define CAPABILITY_DEBUG_HOOKS "debug-hooks"
#define CAPABILITY_NETWORKS "networks"
#define CAPABILITY_MACHINE_SETTINGS "machine-settings"
#define CAPABILITY_REMOTE_RELATIONS "remote-relations"

/* Those of this binary's agent. Each has a row in model/machine/capability_table.c. */
struct strings agent_capabilities(void);
