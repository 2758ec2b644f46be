/* Questions, on standard error, with answers from standard input. */
#pragma once

#include "cli/command.h"

/* These succeed at once under --no-prompt. Any other answer, or none, is an error. */

/* "Continue [y/N]?" */
MUST_USE bool prompt_confirm(struct invocation *in, struct err *e);
/* The user must type the name of what is to go. `kind` is "model" or "controller". */
MUST_USE bool prompt_confirm_name(struct invocation *in, const char *kind, const char *name,
				  struct err *e);

/* These always ask, and give NULL if no line comes. */
const char *prompt_text(struct invocation *in, const char *question, struct err *e);
/* A terminal does not show it. Spaces count. */
const char *prompt_password(struct invocation *in, const char *question, struct err *e);
/* Asks twice. */
const char *prompt_new_password(struct invocation *in, const char *question,
				const char *confirmation, struct err *e);
