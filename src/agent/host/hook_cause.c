#include "agent/host/hook_cause.h"

#include <sys/wait.h>

#include "base/str.h"
#include "spec/hook_needs.h"

#define TAIL_LIMIT (8 * KIB)
#define CONTEXT_LIMIT (2 * KIB)
#define CAUSE_LIMIT KIB
/* More lines than this after a traceback are not its message: the hook went on. */
#define EXCEPTION_LINES 8

#define TRACEBACK "Traceback (most recent call last):"

/* How ops and charms.reactive log the exception that ends a hook. */
static const char *const uncaught_markers[] = {
	"Uncaught exception while in charm code:\n",
	"Hook error:\n" TRACEBACK,
};

/* What Python puts between the tracebacks of one chain of exceptions. */
static const char *const chain_markers[] = {
	"The above exception was the direct cause of the following exception:",
	"During handling of the above exception, another exception occurred:",
};

/* Trims only at twice the limit, so that a flood of lines costs little. */
static void add_to_tail(struct buf *tail, const char *text)
{
	if (tail->len > 2 * TAIL_LIMIT) {
		size_t excess = tail->len - TAIL_LIMIT;
		const char *end = strchr(tail->data + excess, '\n');

		buf_drop_front(tail, (size_t)(end + 1 - tail->data));
	}
	buf_printf(tail, "%s\n", text);
}

void hook_output_add_line(struct hook_output *output, bool is_stderr, const char *line)
{
	if (!output->uncaught)
		add_to_tail(is_stderr ? &output->complaints : &output->printed, line);
}

void hook_output_add_error(struct hook_output *output, const char *message)
{
	hook_output_add_line(output, true, message);
	for (size_t i = 0; i < COUNT_OF(uncaught_markers); i++)
		output->uncaught |= strstr(message, uncaught_markers[i]) != NULL;
}

void hook_output_free(struct hook_output *output)
{
	buf_free(&output->printed);
	buf_free(&output->complaints);
}

static struct strings slice(struct strings lines, size_t from, size_t to)
{
	return (struct strings){ from < to ? lines.items + from : NULL, to - from };
}

static bool is_frame(const char *line)
{
	return str_after(line, "  File \"") != NULL;
}

/* Under `sh -x`, a hook that ends with one of these has failed earlier, and is in its EXIT trap. */
static bool is_traced_cleanup(const char *line)
{
	STRINGS_EACH (harmless, STRINGS_OF("+ echo", "+ printf ", "+ rm -f ", "+ rm -rf "))
		if (str_after(line, harmless))
			return true;
	return false;
}

/* Drops what Python says as it shuts down, and what `sh -x` echoes on its way out. */
static struct strings without_epilogue(struct strings lines)
{
	bool after_frame = false;

	for (size_t i = 0; i < lines.count; i++) {
		if (after_frame && str_after(lines.items[i], "Exception ignored "))
			return slice(lines, 0, i);
		after_frame |= is_frame(lines.items[i]);
	}
	if (lines.count && str_after(lines.items[lines.count - 1], "+ exit"))
		return slice(lines, 0, lines.count - 1);
	while (lines.count > 1 && is_traced_cleanup(lines.items[lines.count - 1]))
		lines.count--;
	return lines;
}

/* The line that names the exception of the last traceback, or lines.count. */
static size_t find_exception(struct strings lines)
{
	size_t found = lines.count;

	while (found > 0 && !is_frame(lines.items[found - 1]))
		found--;
	if (found == 0)
		return lines.count;
	while (found < lines.count && lines.items[found][0] == ' ')
		found++;
	return found;
}

static char *cut(struct arena *a, const char *line)
{
	if (strlen(line) <= CAUSE_LIMIT)
		return arena_strdup(a, line);
	return arena_printf(a, "%.*s...", (int)CAUSE_LIMIT, line);
}

static const char *explain(struct arena *a, struct strings context, const char *cause)
{
	SCOPED(buf_free) struct buf text = { 0 };
	size_t first = context.count, length = 0;

	while (first > 0 && length < CONTEXT_LIMIT)
		length += strlen(cut(a, context.items[--first])) + 1;
	for (size_t i = first; i < context.count; i++)
		buf_printf(&text, "%s\n", cut(a, context.items[i]));
	buf_puts(&text, cut(a, cause));
	utf8_repair(text.data, text.len);
	return buf_finish(&text, a);
}

/* Whether an exception may be a charm's way to say that a program failed before it. */
static bool may_blame_program(const char *message)
{
	STRINGS_EACH (word,
		      STRINGS_OF("CalledProcessError", "service", "start", "reload", "daemon"))
		if (strcasestr(message, word))
			return true;
	return false;
}

/* The lines that led to the exception: its chain of tracebacks, and perhaps what came before. */
static struct strings history_of(struct strings lines, size_t exception)
{
	for (size_t i = exception; i > 0; i--) {
		bool names_exception = lines.items[i - 1][0] == ' ' && lines.items[i][0] != ' ';

		if (names_exception && may_blame_program(lines.items[i]))
			break;
		if (str_ends_with(lines.items[i], TRACEBACK) &&
		    str_index(chain_markers, COUNT_OF(chain_markers), lines.items[i - 1]) < 0)
			return slice(lines, i, exception);
	}
	return slice(lines, 0, exception);
}

/* The controller's advice goes by such a line, which a long traceback would push out. */
static const char *with_need(struct arena *a, const char *explanation, struct strings history)
{
	const char *need = hook_needs_find(a, history);

	if (!need || hook_needs_find(a, strings_split(a, explanation, "\n")))
		return explanation;

	char *text = arena_printf(a, "%s\n...\n%s", need, explanation);
	utf8_repair(text, strlen(text));
	return text;
}

static const char *explain_exception(struct arena *a, struct strings lines, size_t exception)
{
	struct strings message = { 0 };
	size_t first = exception;

	for (size_t i = exception; i < lines.count; i++)
		strings_add(a, &message, str_trim(a, lines.items[i]));
	/* What a program that failed has said comes before the traceback. */
	if (strstr(lines.items[exception], "CalledProcessError"))
		first = 0;
	while (first > 0 && !str_ends_with(lines.items[first], TRACEBACK))
		first--;
	return with_need(a,
			 explain(a, slice(lines, first, exception), strings_join(a, message, " ")),
			 history_of(lines, exception));
}

const char *hook_cause(struct arena *a, const struct hook_output *output, int status)
{
	struct strings lines = strings_split(a, buf_text(&output->printed), "\n");
	struct strings complaints = strings_split(a, buf_text(&output->complaints), "\n");

	complaints = without_epilogue(complaints);
	size_t exception = find_exception(complaints);
	size_t length = complaints.count - exception;
	if (WIFEXITED(status) && length > 0 && (output->uncaught || length <= EXCEPTION_LINES))
		return explain_exception(a, complaints, exception);

	STRINGS_EACH (complaint, complaints)
		strings_add(a, &lines, complaint);
	if (lines.count == 0)
		return NULL;
	if (WIFSIGNALED(status))
		return explain(a, lines, arena_printf(a, "killed by signal %d", WTERMSIG(status)));

	const char *last = lines.items[--lines.count];
	if (complaints.count)
		return explain(a, lines, last);
	return explain(
		a, lines,
		arena_printf(a, "exit status %d, after printing: %s", WEXITSTATUS(status), last));
}
