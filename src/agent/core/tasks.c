/* The machine's tasks: those that the controller sent, and those of juju-exec. */
#include "agent/core/task.h"

static struct task *task_new(struct agent *agent, struct task **at, int64_t id, json_t *doc)
{
	struct task *task = xalloc(sizeof *task);
	*task = (struct task){ .next = *at, .agent = agent, .id = id };
	*at = task;
	task->doc = json_keep(&task->arena, json_incref(doc));
	task->claim.owner = json_get_or(doc, "unit", "the machine");
	return task;
}

void agent_tasks_free(struct agent *agent)
{
	while (agent->tasks) {
		struct task *task = agent->tasks;
		agent->tasks = task->next;
		task_free(task);
	}
}

static void add_task(struct agent *agent, int64_t id, json_t *doc)
{
	struct task **at = &agent->tasks;
	while (*at && (*at)->id < id)
		at = &(*at)->next;
	if (*at && (*at)->id == id)
		return;

	struct task *task = task_new(agent, at, id, doc);
	if (!str_eq(json_get_text(doc, "state"), "pending"))
		task_end(task, "failed", "the agent restarted while the task was running");
}

void agent_tasks_follow_documents(struct agent *agent)
{
	JSON_EACH_KEY (key, doc, wanted_all(&agent->wanted, "task")) {
		int64_t id;
		if (str_to_int(key, &id) && json_object_get(doc, "id"))
			add_task(agent, id, doc);
	}
	for (struct task *task = agent->tasks; task; task = task->next) {
		const json_t *doc = wanted_numbered(&agent->wanted, "task", task->id);
		if (!task->local)
			task->withdrawn = !doc;
		task->aborting = str_eq(json_get_text(doc, "state"), "aborting");
	}
}

void agent_tasks_add_local(struct agent *agent, const struct exec_request *request)
{
	SCOPED(json_release) json_t *doc = json_object();
	json_put_nonempty(doc, "unit", request->unit);

	struct task **at = &agent->tasks;
	while (*at && (*at)->local)
		at = &(*at)->next;
	struct task *task = task_new(agent, at, -1, doc);
	task->local = arena_alloc(&task->arena, sizeof *task->local);
	*task->local = *request;
	task->local->unit = json_get_text(doc, "unit");
	task->local->command = arena_strdup(&task->arena, request->command);
	task->local->remote_unit = arena_strdup(&task->arena, request->remote_unit);
	task->local->remote_application = arena_strdup(&task->arena, request->remote_application);
}

void agent_tasks_abandon_local(struct agent *agent, const void *owner)
{
	for (struct task *task = agent->tasks; task; task = task->next) {
		if (!task->local || task->local->context != owner)
			continue;
		task->local->context = NULL;
		task->withdrawn = true;
	}
}

void agent_tasks_process_ended(struct agent *agent, int64_t id, const struct process_result *result)
{
	for (struct task *task = agent->tasks; task; task = task->next)
		if (task->phase == TASK_RUNNING && task->process == id)
			task_process_ended(task, result);
}

bool agent_tasks_advance(struct agent *agent)
{
	bool moved = false;
	for (struct task **at = &agent->tasks; *at;) {
		struct task *task = *at;
		if (task->withdrawn && task->phase != TASK_RUNNING) {
			*at = task->next;
			task_free(task);
			moved = true;
		} else {
			moved |= task_advance(task);
			at = &task->next;
		}
	}
	return moved;
}

bool agent_tasks_quiet(const struct agent *agent)
{
	for (const struct task *task = agent->tasks; task; task = task->next)
		if (task->phase != TASK_ENDED)
			return false;
	return true;
}

bool agent_tasks_running(const struct agent *agent)
{
	for (const struct task *task = agent->tasks; task; task = task->next)
		if (task->phase != TASK_WAITING && task->phase != TASK_ENDED)
			return true;
	return false;
}
