/* Questions, on standard error, with answers from standard input. */
#pragma once

#include "cli/command.h"

/* These succeed at once under --no-prompt. Any other answer, or none, is an error. */

/* "Continue [y/N]?" */
MUST_USE bool prompt_confirm(struct invocation *in, struct err *e);
/* The user must type the name of what is to go. `kind` is "model" or "controller". */
MUST_USE bool prompt_confirm_name(struct invocation *in, const char *kind, const char *name,
				  struct err *e);
