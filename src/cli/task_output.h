/* The controller's ActionResult, as Juju's command line prints it. */
#pragma once

#include "cli/command.h"

/* Adds log, message, results, status and timing. */
void task_describe(struct arena *a, const json_t *result, bool utc, json_t *task);
/* Adds the timing of a task or an operation. */
void task_describe_timing(struct arena *a, const json_t *result, bool utc, json_t *into);

/* For people: described tasks, each with its id, by receiver. */
void tasks_print_plain(struct invocation *in, const json_t *tasks);
/* A task's stdout or stderr. */
void task_print_stream(struct invocation *in, const json_t *task, const char *stream);
