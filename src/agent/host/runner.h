/* Runs the hooks and commands that the core asks for, and tells it how they ended. */
#pragma once

#include "agent/host/outputs.h"

struct runner {
	uv_loop_t *loop;
	struct agent *core;
	struct outputs *outputs;
	const struct strings *api_addresses;
	LIST_HEAD(, run) runs;
	uv_signal_t on_child;
};

/* Kills whatever an earlier agent was running, so that no hook runs beside its own rerun. */
MUST_USE bool runner_kill_leftovers(struct err *e);

/* Once, before any start. */
void runner_begin(struct runner *runner);
void runner_start(struct runner *runner, const struct process_request *request);
void runner_kill(struct runner *runner, int64_t id);
/* Whether it is running, and was given to a debug session. */
bool runner_holds(const struct runner *runner, int64_t id);
/* The context that $JUJU_CONTEXT_ID names, or NULL if its process has ended. */
struct hook_context *runner_find_context(const struct runner *runner, const char *context_id);
/* What that process logged as an error, which may be why it fails. */
void runner_note_error(const struct runner *runner, const char *context_id, const char *message);

/* Kills everything, and tells the core nothing: to the next agent it looks like a crash. */
void runner_stop(struct runner *runner);
