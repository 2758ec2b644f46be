#include "cli/tasks.h"

#include <inttypes.h>
#include <time.h>

#include "base/clock.h"
#include "cli/entity_args.h"
#include "cli/output.h"

struct receiver {
	const char *kind, *name;
};

static bool receiver_parse(struct arena *a, const char *tag, struct receiver *receiver,
			   struct err *e)
{
	enum tag_kind kind;

	if (!tag_parse_any(a, tag, &kind, &receiver->name, e))
		return false;
	receiver->kind = kind == TAG_UNIT ? "unit" : "machine";
	return true;
}

bool operation_read(struct session *s, const json_t *response, struct operation *op, struct err *e)
{
	struct arena *a = s->in->arena;
	const char *id = json_get_or(response, "operation", "");
	struct strings refusals = { 0 };

	*op = (struct operation){ s, str_or(str_after(id, "operation-"), id) };
	JSON_EACH (item, json_object_get(response, "actions")) {
		const json_t *action = json_object_get(item, "action");
		const char *task;

		if (!result_check(item, e)) {
			strings_add(a, &refusals, arena_strdup(a, e->msg));
			continue;
		}
		if (!tag_parse(a, json_get_text(action, "tag"), TAG_ACTION, &task, e))
			return false;
		strings_add(a, &op->tasks, task);
		strings_add(a, &op->receivers, json_get_or(action, "receiver", ""));
	}
	if (op->tasks.count == 0)
		output_warning(s->in, "Operation %s failed to schedule any tasks:\n%s", op->id,
			       str_or(strings_join(a, refusals, "\n"), "there are no targets"));
	else if (refusals.count > 0)
		output_warning(s->in, "Some actions could not be scheduled:\n%s",
			       strings_join(a, refusals, "\n"));
	return true;
}

void operation_announce(const struct operation *op)
{
	struct invocation *in = op->session->in;
	json_t *listing = json_keep(in->arena, json_object());
	struct receiver receiver;
	struct err ignored;

	if (op->tasks.count == 1) {
		output_info(in, "Scheduled operation %s with task %s", op->id, op->tasks.items[0]);
		return;
	}
	output_info(in, "Scheduled operation %s with %zu tasks", op->id, op->tasks.count);
	for (size_t i = 0; i < op->tasks.count; i++) {
		if (receiver_parse(in->arena, op->receivers.items[i], &receiver, &ignored))
			json_put_text(json_child_object(listing, receiver.name), "id",
				      op->tasks.items[i]);
	}
	output_value(in, listing);
}

/* 2026-01-31 09:00:00 +0000 UTC; NULL for no time. */
static const char *timestamp_text(struct arena *a, const char *rfc3339, bool utc)
{
	int64_t time;
	struct tm parts;
	char text[64];

	if (!rfc3339 || !time_parse(rfc3339, &time) || time <= 0)
		return NULL;

	time_t seconds = time / SECOND;

	if (utc)
		strftime(text, sizeof text, "%F %T +0000 UTC", gmtime_r(&seconds, &parts));
	else
		strftime(text, sizeof text, "%F %T %z %Z", localtime_r(&seconds, &parts));
	return arena_strdup(a, text);
}

static void describe_task(struct arena *a, const json_t *result, bool utc, json_t *task)
{
	static const char *const streams[] = { "stderr", "stdout" };
	static const char *const moments[] = { "completed", "enqueued", "started" };
	json_t *output = json_object_get(result, "output");

	json_put_nonempty(task, "message", json_get_text(result, "message"));
	for (size_t i = 0; i < COUNT_OF(streams); i++) {
		if (str_empty(json_get_text(output, streams[i])))
			json_object_del(output, streams[i]);
	}
	if (json_object_size(output) > 0)
		json_object_set(task, "results", output);
	json_put_text(task, "status", json_get_text(result, "status"));
	for (size_t i = 0; i < COUNT_OF(moments); i++)
		json_put_nonempty(json_child_object(task, "timing"), moments[i],
				  timestamp_text(a, json_get_text(result, moments[i]), utc));
}

/*
 * An agent stops a task at about the moment that the wait for it ends. Whichever comes first, the
 * task is late.
 */
static bool is_late(const json_t *result, bool overdue)
{
	const char *status = json_get_text(result, "status");

	return str_eq(status, "pending") || str_eq(status, "running") ||
	       (overdue && !str_eq(status, "completed"));
}

static bool collect(struct operation *op, bool overdue, bool utc, struct err *e)
{
	struct arena *a = op->session->in->arena;
	json_t *params = entity_params(a, TAG_ACTION, op->tasks);
	json_t *results =
		session_call_bulk(op->session, "Action.Actions", params, op->tasks.count, e);

	if (!results || !results_check(results, e))
		return false;
	op->ended = json_keep(a, json_object());
	JSON_EACH (result, results) {
		struct receiver receiver;

		if (!receiver_parse(a, op->receivers.items[result_index], &receiver, e))
			return false;
		if (is_late(result, overdue)) {
			strings_add(a, &op->late,
				    arena_printf(a, "%s %s", receiver.kind, receiver.name));
			continue;
		}

		json_t *task = json_child_object(op->ended, receiver.name);

		json_put_text(task, "id", op->tasks.items[result_index]);
		describe_task(a, result, utc, task);
		json_put_text(task, receiver.kind, receiver.name);
	}
	return true;
}

bool operation_wait(struct operation *op, int64_t deadline, bool utc, struct err *e)
{
	json_t *params = json_pack("{s:o}", "ids", json_from_strings(op->tasks));

	json_put_int(params, "wait-timeout",
		     max_i64(deadline - clock_steady(), 1) * NANOSECONDS_PER_MS);

	bool ended = session_call(op->session, "Geas.WaitTasks", params, e) != NULL;

	if (!ended && e->code != ERR_TIMEOUT)
		return false;
	return collect(op, !ended || clock_steady() >= deadline, utc, e);
}

bool operation_check(const struct operation *op, struct err *e)
{
	struct arena *a = op->session->in->arena;
	struct strings failures = { 0 };

	if (op->late.count > 0)
		return err_set(e, ERR_TIMEOUT, "timed out waiting for results from: %s",
			       strings_join(a, op->late, ", "));
	JSON_EACH_KEY (name, task, op->ended) {
		int64_t code = json_get_int(json_object_get(task, "results"), "return-code");

		if (code > 0)
			strings_add(a, &failures,
				    arena_printf(a,
						 " - id \"%s\" with return code %" PRId64 " on %s",
						 json_get_text(task, "id"), code, name));
	}
	if (failures.count == 0)
		return true;
	return err_set(e, ERR_INTERNAL, "the following task%s failed:\n%s",
		       failures.count > 1 ? "s" : "", strings_join(a, failures, "\n"));
}
