/*
 * A hook or action that a debug session wants. The agent starts this in its place, with the hook's
 * environment:
 *
 *   jujud internal-debug-hook DIRECTORY DEBUG-AT PROGRAM
 *
 * It opens a tmux window, whose only process lends it the window's terminal:
 *
 *   jujud internal-debug-window SOCKET
 *
 * So the user's shell is the agent's descendant and not tmux's. It is recorded, killed and judged
 * as any hook is, and its window closes however it ends. The agent makes and deletes the directory,
 * and takes its absence to mean that no window could be opened, and the hook runs as usual.
 */
#pragma once

#define ROLE_DEBUG_HOOK "internal-debug-hook"
#define ROLE_DEBUG_WINDOW "internal-debug-window"

int debug_hook_main(int argc, char **argv);
int debug_window_main(int argc, char **argv);
