/* Words and limits on which controller and agent must agree. */
#pragma once

#include "base/attrs.h"

/* Failures that an agent gives a hook. The controller chooses its advice by these words. */
#define HOOK_KILLED "it was killed by resolved --kill-hook"
#define HOOK_REBOOT_LOOP "it asks for one reboot after another"
/* How a unit's waiting-for ends while debug-hooks or debug-code has its hook or action. */
#define HOOK_HELD "held by a debug session"

/* How a task's message begins if the controller refused what it wrote. The words are Juju's. */
#define TASK_WRITES_REFUSED "committing requested changes failed"

/* Takes the unit, the relation's key, and the unit again. Charm libraries match its end. */
#define SETTINGS_NOT_FOUND \
	"cannot read settings for unit \"%s\" in relation \"%s\": unit \"%s\": settings not found"

/* All that Linux, with 4 KiB pages, passes in an argument. status-set refuses more; others cut. */
#define STATUS_MESSAGE_MAX (128 * KIB)
#define WORKLOAD_VERSION_MAX (4 * KIB)

/* Every application has it, and its provider runs no hooks for it. */
#define IMPLICIT_ENDPOINT "juju-info"
