/*
 * --dry-run, for commands with WITH_PREVIEW. Each call that the command makes is run by the real
 * rules and rolled back. The command's own output is dropped, and what would have changed is
 * printed in its place. A command need only stop, if in->dry_run, before it waits for a result or
 * writes a file.
 */
#pragma once

#include "cli/command.h"
#include "net/rpc.h"

/* The exit status for --exit-code, when something would change. */
#define EXIT_WOULD_CHANGE 3

/* cli.c calls these around a command. */
MUST_USE bool preview_begin(struct invocation *in, struct err *e);
void preview_end(struct invocation *in);

/* The params to send for a dry run of a call, in the arena. */
json_t *preview_params(struct arena *a, const json_t *params);
/* A call with `dry-run`, in a form that only a controller that honours the key can run. */
struct rpc_request preview_request(struct arena *a, struct rpc_request call, int release);
/* Keeps what the response says would change. */
void preview_collect(struct invocation *in, const json_t *response);

/* A response's `preview`, for people. */
void preview_print(struct invocation *in, const json_t *changes);
