/* The Action facade: reading operations, and following what a task logs. */

#include "api/rpc/facades.h"
#include "api/view/task.h"
#include "api/watch/watchers.h"
#include "model/app/application.h"
#include "model/core/task.h"

#define DEFAULT_PAGE 50

/* An operation's status and times follow from its tasks. */
#define SELECT_OPERATIONS                                                                     \
	"SELECT o.id, o.number, o.summary, o.refusal, o.enqueued,"                            \
	"  min(t.started) AS started,"                                                        \
	"  iif(count(t.id) = count(t.completed), coalesce(max(t.completed), o.enqueued),"     \
	"    NULL) AS completed,"                                                             \
	"  CASE WHEN count(t.id) > count(t.completed)"                                        \
	"      THEN iif(count(t.started), 'running', 'pending')"                              \
	"    WHEN o.refusal IS NOT NULL OR max(t.state = 'error') THEN 'error'"               \
	"    WHEN max(t.state = 'failed') THEN 'failed'"                                      \
	"    WHEN max(t.state = 'aborted') THEN 'aborted'"                                    \
	"    WHEN max(t.state = 'cancelled') THEN 'cancelled' ELSE 'completed' END AS status" \
	" FROM operation o LEFT JOIN task t ON t.operation_id = o.id"

static void describe_operation(struct arena *a, const struct row *operation, json_t *into)
{
	json_put_text(into, "operation",
		      numbered_tag(a, TAG_OPERATION, row_int(operation, "number")));
	json_put_text(into, "summary", row_text(operation, "summary"));
	json_put_text(into, "status", row_text(operation, "status"));
	json_put_nonempty(into, "fail", row_text(operation, "refusal"));
	view_task_times(a, operation, into);
	if (row_text(operation, "refusal") && !row_int(operation, "started"))
		json_object_del(into, "completed");
}

static bool get_operation(struct call *c, struct err *e)
{
	const struct row *operation = NULL;
	const char *name;
	int64_t number = 0;

	if (!tag_parse(c->arena, call_tag(c), TAG_OPERATION, &name, e))
		return false;
	if (str_to_int(name, &number))
		operation = sql_row(c->tx,
				    SELECT_OPERATIONS
				    " WHERE o.model_id = ? AND o.number = ? GROUP BY o.id",
				    call_model_id(c), number);
	if (!operation)
		return err_set(e, ERR_NOT_FOUND, "operation %s not found", name);

	describe_operation(c->arena, operation, c->result);
	SQL_EACH (task, c->tx, SELECT_SHOWN_TASKS " WHERE operation_id = ? ORDER BY id",
		  row_id(operation))
		view_task(c->tx, task,
			  json_push(json_child_array(c->result, "actions"), json_object()));
	return true;
}

/* clang-format off */
STATIC_DOCUMENT(query_params,
	("applications", STRINGS, applications),
	("units", STRINGS, units),
	("machines", STRINGS, machines),
	("actions", STRINGS, actions),
	("status", STRINGS, statuses),
	("offset", INT, offset),
	("limit", INT, limit));
/* clang-format on */

static bool names_receivers(const struct query_params *p)
{
	return p->applications.count || p->units.count || p->machines.count;
}

static bool task_matches(struct arena *a, const struct query_params *p, const struct row *task)
{
	const char *receiver = row_text(task, "receiver");

	if (p->actions.count && !strings_contain(p->actions, row_text(task, "name")))
		return false;
	if (!names_receivers(p))
		return true;
	if (!row_int(task, "unit_id"))
		return strings_contain(p->machines, receiver);
	return strings_contain(p->units, receiver) ||
	       strings_contain(p->applications, unit_application(a, receiver));
}

/* False if the query leaves the operation out. */
static bool select_tasks(struct call *c, const struct row *operation, struct rows *tasks)
{
	const struct query_params *p = c->params;

	if (p->statuses.count && !strings_contain(p->statuses, row_text(operation, "status")))
		return false;
	SQL_EACH (task, c->tx, SELECT_SHOWN_TASKS " WHERE operation_id = ? ORDER BY id",
		  row_id(operation))
		if (task_matches(c->arena, p, task))
			ARENA_PUSH(c->arena, tasks->items, tasks->count, task);
	return tasks->count || !(p->actions.count || names_receivers(p));
}

static bool list_operations(struct call *c, struct err *e)
{
	const struct query_params *p = c->params;
	int64_t to_skip = p->offset, room = p->limit > 0 ? p->limit : DEFAULT_PAGE;

	/* One that was removed still has its history. */
	STRINGS_EACH (application, p->applications)
		if (!application_ever_existed(c->tx, call_model_id(c), application))
			return application_find(c->tx, call_model_id(c), application, e) != NULL;

	SQL_EACH (operation, c->tx,
		  SELECT_OPERATIONS " WHERE o.model_id = ? GROUP BY o.id ORDER BY o.number",
		  call_model_id(c)) {
		struct rows tasks = { 0 };

		if (!select_tasks(c, operation, &tasks) || to_skip-- > 0)
			continue;
		if (room-- == 0) {
			json_put_bool(c->result, "truncated", true);
			return true;
		}

		json_t *result = json_push(json_child_array(c->result, "results"), json_object());
		describe_operation(c->arena, operation, result);
		ROWS_EACH (task, tasks)
			view_listed_task(
				c->tx, task,
				json_push(json_child_array(result, "actions"), json_object()));
	}
	return true;
}

/* Each change is a line of the log, as JSON text. False if there are none. */
static bool take_changes(struct call *c, struct watcher *watcher)
{
	struct rows lines = task_log_after(c->tx, json_get_int(watcher->state, "task"),
					   json_get_int(watcher->state, "serial"));

	json_put(c->result, "watcher-id", json_sprintf("%lld", (long long)watcher->id));
	ROWS_EACH (line, lines) {
		SCOPED(json_release) json_t *message = view_task_message(c->arena, line);

		json_push(json_child_array(c->result, "changes"),
			  json_from_text(json_canonical(c->arena, message)));
		json_put_int(watcher->state, "serial", row_int(line, "serial"));
	}
	return lines.count > 0;
}

static const struct watcher_kind progress_watcher = { "StringsWatcher", take_changes };

static bool watch_progress(struct call *c, struct err *e)
{
	const struct row *task = call_find_task(c, e);
	struct watcher *watcher = task ? watcher_start_on(c, &progress_watcher, 0, e) : NULL;

	if (!watcher)
		return false;
	json_put_int(watcher->state, "task", row_id(task));
	take_changes(c, watcher);
	return true;
}

STATIC_DOCUMENT(follow_params, ("id", INT, id, REQUIRED), ("after", INT, after));

/* Unlike a watcher, this ends with the task, so a client needs only one call at a time. */
static bool follow_task(struct call *c, struct err *e)
{
	const struct follow_params *p = c->params;
	const struct row *task = task_find(c->tx, call_model_id(c), p->id, e);

	if (!task)
		return false;

	struct rows lines = task_log_after(c->tx, row_id(task), p->after);
	ROWS_EACH (line, lines) {
		json_push(json_child_array(c->result, "log"), view_task_message(c->arena, line));
		json_put_int(c->result, "serial", row_int(line, "serial"));
	}
	json_put_bool(c->result, "ended", task_has_ended(task));
	return lines.count || task_has_ended(task) ||
	       err_set(e, ERR_WAIT, "waiting for task %lld on %s", (long long)p->id,
		       row_text(task, "receiver"));
}

const struct method action_history_methods[] = {
	{ "Action", "Operations", ACCESS_READ, get_operation, ENTITIES },
	{ "Action", "ListOperations", ACCESS_READ, list_operations, PARAMS_OF(query_params) },
	{ "Action", "WatchActionsProgress", ACCESS_READ, watch_progress, ENTITIES },
	{ "StringsWatcher", "Next", ACCESS_READ_OR_CONSUMER, watcher_next_method, .patient = true },
	{ "StringsWatcher", "Stop", ACCESS_READ_OR_CONSUMER, watcher_stop_method },
	{ "Geas", "FollowTask", ACCESS_READ, follow_task, PARAMS_OF(follow_params),
	  .patient = true },
	{ 0 },
};
