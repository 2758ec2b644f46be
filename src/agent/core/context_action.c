/* The parameters, results and log of an action. */

#include "agent/core/context_state.h"
#include "agent/tools/frames.h"
#include "base/clock.h"
#include "base/utf8.h"

#define RESULTS_MAX (4 * MIB) /* as JSON */
#define RESULTS_DEPTH_MAX 50
#define MESSAGE_MAX (16 * KIB) /* of a line of the log; a longer message takes several */
#define LOG_LINES_MAX 1000

/* A command is the action juju-exec, which has these. */
static json_t *command_parameters(const struct task_doc *task)
{
	json_t *parameters = json_object();

	json_put_text(parameters, "command", task->command);
	json_put_int(parameters, "timeout", task->timeout * NANOSECONDS_PER_MS);
	json_put_bool(parameters, "workload-context", false);
	return parameters;
}

void context_begin_action(struct hook_context *c, const struct task_doc *task)
{
	c->facts.parameters = task->action ? task->parameters.object
					   : json_keep(&c->arena, command_parameters(task));
	c->action.results = json_keep(&c->arena, json_object());
	c->facts.action = str_or(task->action, EXEC_TOOL);
	c->facts.task = task->id;
}

const char *context_end_action(const struct hook_context *c, json_t *results)
{
	json_object_update_missing(results, c->action.results);
	return c->action.failure;
}

bool context_action_set(struct hook_context *c, struct strings path, const char *value,
			struct err *e)
{
	const char *last = path.items[path.count - 1];
	const json_t *old = c->action.results;
	size_t added = json_quoted_length(value, strlen(value));

	STRINGS_EACH (key, path) {
		old = json_object_get(old, key);
		added += old ? 0 : strlen(key) + strlen("\"\":{},");
	}

	const char *old_text = json_string_value(old);
	size_t replaced = old_text ? json_quoted_length(old_text, json_string_length(old)) : 0;
	size_t size = c->action.results_size + added - replaced;
	if (size > RESULTS_MAX || path.count > RESULTS_DEPTH_MAX)
		return err_set(e, ERR_LIMIT, "an action's results are at most %zu MiB, and %d deep",
			       RESULTS_MAX / MIB, RESULTS_DEPTH_MAX);

	json_t *parent = c->action.results;
	for (size_t i = 0; i + 1 < path.count; i++) {
		json_t *child = json_object_get(parent, path.items[i]);
		parent = json_is_object(child) ? child
					       : json_put(parent, path.items[i], json_object());
	}
	json_put_text(parent, last, value);
	c->action.results_size = size;
	return true;
}

void context_action_fail(struct hook_context *c, const char *message)
{
	c->action.failure = arena_strdup(&c->arena, message);
}

static void add_line(struct hook_context *c, const char *message)
{
	SCOPED(arena_free) struct arena a = { 0 };

	if (c->action.log_lines > LOG_LINES_MAX)
		return;
	if (++c->action.log_lines > LOG_LINES_MAX)
		message = arena_printf(&a, "[an action's log keeps %d lines; the rest are lost]",
				       LOG_LINES_MAX);

	link_tell(&c->unit->agent->link, "LogTask",
		  ENCODE(task_report, .id = c->facts.task, .serial = c->action.log_lines,
			 .message = message));
}

bool context_action_log(struct hook_context *c, const char *message)
{
	SCOPED(arena_free) struct arena a = { 0 };
	bool was_full = c->action.log_lines > LOG_LINES_MAX;

	STRINGS_EACH (piece, utf8_pieces(&a, message, MESSAGE_MAX))
		add_line(c, piece);
	return was_full || c->action.log_lines <= LOG_LINES_MAX;
}
