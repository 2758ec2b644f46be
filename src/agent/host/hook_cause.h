/* Why a hook failed, worked out from what it printed and logged. */
#pragma once

#include "base/buf.h"

/* The last lines of each kind. Start from zeroes. */
struct hook_output {
	struct buf printed;    /* standard output */
	struct buf complaints; /* standard error and what was logged as an error, in order */
	bool uncaught;         /* the complaints end with the exception that ended the hook */
};

void hook_output_add_line(struct hook_output *output, bool is_stderr, const char *line);
/* A message that juju-log was given at ERROR or above. */
void hook_output_add_error(struct hook_output *output, const char *message);
void hook_output_free(struct hook_output *output);

/*
 * A few lines, of which the last is the cause, for a hook that ended with this wait status. NULL if
 * the hook said nothing.
 */
const char *hook_cause(struct arena *a, const struct hook_output *output, int status);
