#include "cli/cmd/action/follow.h"

#include <inttypes.h>
#include <unistd.h>

#include "base/clock.h"
#include "cli/cmd/action/task_output.h"
#include "cli/entity_args.h"
#include "cli/render/output.h"
#include "cli/render/times.h"
#include "proto/messages.h"

static bool read_tasks(struct operation *op, const json_t *response, struct err *e)
{
	struct arena *a = op->session->in->arena;
	const char *id = json_get_or(response, "operation", "");

	op->id = str_or(str_after(id, "operation-"), id);
	JSON_EACH (item, json_object_get(response, "actions")) {
		const json_t *action = json_object_get(item, "action");
		const char *task;

		if (!rpc_item_ok(item, e)) {
			strings_add(a, &op->refusals, arena_strdup(a, e->msg));
			continue;
		}
		if (!tag_parse(a, json_get_text(action, "tag"), TAG_ACTION, &task, e))
			return false;
		strings_add(a, &op->tasks, task);
		strings_add(a, &op->receivers, json_get_or(action, "receiver", ""));
	}
	return true;
}

static void progress(const struct operation *op, const char *line)
{
	if (!op->hides_progress)
		output_info(op->session->in, "%s", line);
}

static void report_refusals(const struct operation *op)
{
	struct invocation *in = op->session->in;
	/* The error only counts them, so these must be said even under --quiet. */
	enum output_level level = in->quiet || in->muted ? OUTPUT_WARNING : OUTPUT_INFO;
	const char *refusals = strings_join(in->arena, op->refusals, "\n");

	if (op->tasks.count == 0)
		output_say(in, level, "Operation %s failed to schedule any tasks:\n%s", op->id,
			   refusals);
	else if (op->refusals.count > 0)
		output_say(in, level, "Some actions could not be scheduled:\n%s\n", refusals);
}

static bool check_scheduled(const struct operation *op, struct err *e)
{
	size_t count = op->refusals.count;

	if (op->tasks.count > 0 && count == 0)
		return true;
	return err_set(e, ERR_REFUSED, "%zu %s", count,
		       count == 1 ? TASK_NOT_SCHEDULED : "tasks failed to be scheduled");
}

static bool announce(const struct operation *op, struct err *e)
{
	struct invocation *in = op->session->in;
	json_t *listing = json_keep(in->arena, json_object());
	enum tag_kind kind;
	const char *name;
	struct err ignored;

	report_refusals(op);
	if (op->tasks.count == 0)
		return check_scheduled(op, e);
	for (size_t i = 0; i < op->tasks.count; i++) {
		if (tag_parse_any(in->arena, op->receivers.items[i], &kind, &name, &ignored))
			json_put_text(json_child_object(listing, name), "id", op->tasks.items[i]);
	}
	if (op->tasks.count == 1) {
		output_info(in, "Scheduled operation %s with task %s", op->id, op->tasks.items[0]);
	} else {
		output_info(in, "Scheduled operation %s with %zu tasks", op->id, op->tasks.count);
		output_value(in, listing);
	}
	output_info(in, "Check operation status with 'geas show-operation %s'", op->id);
	output_info(in, "Check task status with 'geas show-task %s'",
		    op->tasks.count == 1 ? op->tasks.items[0] : "<id>");
	return check_scheduled(op, e);
}

bool result_has_ended(const json_t *result)
{
	return json_object_get(result, "completed") ||
	       str_eq(json_get_text(result, "status"), "error");
}

/*
 * An agent stops a task at about the moment that the wait for it ends. Whichever comes first, the
 * task is late.
 */
static bool is_late(const json_t *result, bool overdue)
{
	const char *status = json_get_text(result, "status");

	return !result_has_ended(result) || (overdue && !str_eq(status, "completed"));
}

static void announce_wait(const struct operation *op, size_t index)
{
	progress(op, arena_printf(op->session->in->arena, "Waiting for task %s...",
				  op->tasks.items[index]));
}

static bool collect(struct operation *op, bool overdue, struct err *e)
{
	struct arena *a = op->session->in->arena;
	json_t *params = entity_params(a, TAG_ACTION, op->tasks);
	json_t *results =
		session_call_bulk(op->session, "Action.Actions", params, op->tasks.count, e);

	if (!results || !results_check(results, e))
		return false;
	op->ended = json_keep(a, json_object());
	JSON_EACH (result, results) {
		enum tag_kind kind;
		const char *name;

		if (!tag_parse_any(a, op->receivers.items[result_index], &kind, &name, e))
			return false;
		if (result_index > 0 && op->late.count == 0)
			announce_wait(op, result_index);
		if (is_late(result, overdue)) {
			const char *noun = kind == TAG_UNIT ? "unit" : "machine";

			strings_add(a, &op->late, arena_printf(a, "%s %s", noun, name));
			continue;
		}

		json_put(op->ended, name, task_describe_alone(a, result, op->utc));
	}
	op->ended = json_keep(a, sorted_copy(a, op->ended));
	return true;
}

/* NULL with ERR_TIMEOUT once the deadline has passed. */
static json_t *call_until(struct session *s, const char *method, json_t *params, int64_t deadline,
			  struct err *e)
{
	if (deadline != NO_DEADLINE)
		params_until(params, deadline);
	return session_call(s, method, params, e);
}

bool tasks_wait(struct session *s, struct strings ids, int64_t deadline, struct err *e)
{
	json_t *params = json_pack("{s:o}", "ids", json_from_strings(ids));

	return call_until(s, "Geas.WaitTasks", params, deadline, e) || e->code == ERR_TIMEOUT;
}

bool task_follow_log(struct session *s, const char *id, int64_t deadline, bool utc, bool *logged,
		     struct err *e)
{
	const json_t *news = NULL;

	do {
		json_t *params = json_pack("{s:I, s:I}", "id", strtoll(id, NULL, 10), "after",
					   (json_int_t)json_get_int(news, "serial"));

		news = call_until(s, "Geas.FollowTask", params, deadline, e);
		if (!news)
			return e->code == ERR_TIMEOUT;
		JSON_EACH (line, json_object_get(news, "log")) {
			const char *time = time_display(
				s->in->arena, json_get_text(line, "timestamp"), utc, TIME_CLOCK);

			output_info(s->in, "%s %s", str_or(time, ""),
				    json_get_or(line, "message", ""));
			*logged = true;
		}
	} while (!json_get_bool(news, "ended") && clock_steady() < deadline);
	return true;
}

static void introduce(const struct operation *op)
{
	struct arena *a = op->session->in->arena;

	if (op->tasks.count > 0)
		progress(op, arena_printf(a, "Running operation %s with %zu task%s", op->id,
					  op->tasks.count, op->tasks.count > 1 ? "s" : ""));
	for (size_t i = 0; i < op->tasks.count; i++)
		progress(op, arena_printf(a, "  - task %s on %s", op->tasks.items[i],
					  op->receivers.items[i]));
	progress(op, "");
	report_refusals(op);
}

static bool await_tasks(struct operation *op, int64_t deadline, struct err *e)
{
	struct session *s = op->session;
	bool logged = false;

	introduce(op);
	if (op->tasks.count == 0)
		return true;
	announce_wait(op, 0);
	s->hide_notices = !op->hides_progress || !isatty(STDERR_FILENO);
	if (!(op->tasks.count == 1
		      ? task_follow_log(s, op->tasks.items[0], deadline, op->utc, &logged, e)
		      : tasks_wait(s, op->tasks, deadline, e)))
		return false;
	if (logged)
		progress(op, "");
	return collect(op, op->stops_at_deadline && clock_steady() >= deadline, e);
}

/* Such an action has run to its end and given its answer, which Juju's scripts go on to read. */
static bool called_action_fail(const json_t *task)
{
	return str_eq(json_get_text(task, "status"), "failed") &&
	       json_object_get(json_object_get(task, "results"), "return-code") &&
	       !str_after(json_get_or(task, "message", ""), TASK_WRITES_REFUSED);
}

/*
 * NULL if it succeeded. A failed task's message is printed with its results, and is left out here:
 * clients search the error for words such as "timed out".
 */
static const char *describe_failure(struct arena *a, const json_t *task)
{
	int64_t code = json_get_int(json_object_get(task, "results"), "return-code");
	const char *id = json_get_text(task, "id"), *status = json_get_or(task, "status", "");

	if (code != 0)
		return arena_printf(a, " - id \"%s\" with return code %" PRId64, id, code);
	if (str_eq(status, "error"))
		return arena_printf(a, " - id \"%s\" with status error: %s", id,
				    json_get_or(task, "message", ""));
	if (!str_eq(status, "completed") && !called_action_fail(task))
		return arena_printf(a, " - id \"%s\" with status %s", id, status);
	return NULL;
}

static bool check_outcome(const struct operation *op, struct err *e)
{
	struct arena *a = op->session->in->arena;
	struct strings failures = { 0 };

	if (op->late.count > 0)
		return err_set(e, ERR_TIMEOUT, "timed out waiting for results from: %s",
			       strings_join(a, op->late, ", "));
	JSON_EACH_KEY (name, task, op->ended) {
		const char *failure = describe_failure(a, task);

		if (failure)
			strings_add(a, &failures, failure);
	}
	if (failures.count == 0)
		return check_scheduled(op, e);

	strings_sort_natural(failures);

	const char *plural = failures.count > 1 ? "s" : "";
	return err_set(
		e, ERR_INTERNAL,
		"the following task%s failed:\n%s\n\nuse 'geas show-task' to inspect the failure%s\n",
		plural, strings_join(a, failures, "\n"), plural);
}

bool operation_follow(struct operation *op, const json_t *response, int64_t deadline,
		      void (*print_plain)(const struct operation *op), struct err *e)
{
	struct invocation *in = op->session->in;

	if (!read_tasks(op, response, e))
		return false;
	if (in->dry_run) {
		report_refusals(op);
		return check_scheduled(op, e);
	}
	if (op->background)
		return announce(op, e);
	if (!await_tasks(op, deadline, e))
		return false;
	if (!output_is_structured(in))
		print_plain(op);
	else if (json_object_size(op->ended) > 0)
		output_value(in, op->ended);
	return output_flush(in, e) && check_outcome(op, e);
}
