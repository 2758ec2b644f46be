#include "cli/prompt.h"

#include <strings.h>
#include <unistd.h>

#include "cli/output.h"

#define LONGEST_ANSWER KIB

/* Reads a byte at a time, leaving the rest of a script's input to the next command. */
static const char *ask(struct invocation *in, const char *question, struct err *e)
{
	SCOPED(buf_free) struct buf answer = { 0 };
	char c = '\0';

	output_question(in, question);
	while (answer.len < LONGEST_ANSWER && read(STDIN_FILENO, &c, 1) == 1 && c != '\n')
		buf_putc(&answer, c);
	if (c != '\n' || !isatty(STDIN_FILENO))
		output_question(in, "\n");
	if (c != '\n' && answer.len == 0) {
		err_set(e, ERR_BAD_REQUEST, "aborted: no answer was given; --no-prompt needs none");
		return NULL;
	}
	return str_trim(in->arena, buf_text(&answer));
}

bool prompt_confirm(struct invocation *in, struct err *e)
{
	if (in->no_prompt)
		return true;

	const char *answer = ask(in, "Continue [y/N]? ", e);

	if (!answer)
		return false;
	return strcasecmp(answer, "y") == 0 || strcasecmp(answer, "yes") == 0 ||
	       err_set(e, ERR_BAD_REQUEST, "aborted");
}

bool prompt_confirm_name(struct invocation *in, const char *kind, const char *name, struct err *e)
{
	if (in->no_prompt)
		return true;

	const char *question =
		arena_printf(in->arena, "To continue, type the name of the %s (%s): ", kind, name);
	const char *answer = ask(in, question, e);

	if (!answer)
		return false;
	return str_eq(answer, name) ||
	       err_set(e, ERR_BAD_REQUEST, "aborted: \"%s\" is not the %s's name", answer, kind);
}
