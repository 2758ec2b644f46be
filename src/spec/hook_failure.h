/* Failures that an agent gives a hook. The controller chooses its advice by these words. */
#pragma once

#define HOOK_KILLED "it was killed by resolved --kill-hook"
#define HOOK_REBOOT_LOOP "it asks for one reboot after another"
