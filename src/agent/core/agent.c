/* The core's entry points, and the loop that follows each. */
#include "agent/core/internal.h"
#include "base/clock.h"
#include "spec/names.h"

#define DEFAULT_UPDATE_STATUS_INTERVAL (5 * MINUTE)
/* Lets the lines of one burst share a call. */
#define LOG_DELAY 20

struct agent *agent_new(const struct agent_host *host)
{
	struct agent *agent = xalloc(sizeof *agent);
	agent->host = *host;
	agent->timer = INT64_MAX;
	link_init(&agent->link, &agent->host);
	return agent;
}

void agent_free(struct agent *agent)
{
	if (!agent)
		return;
	agent_tasks_free(agent);
	agent_storage_free(agent);
	agent_containers_free(agent);
	while (agent->units) {
		struct unit_runner *unit = agent->units;
		agent->units = unit->next;
		runner_free(unit);
	}
	link_free(&agent->link);
	wanted_free(&agent->wanted);
	free(agent->upgrade.problem);
	free(agent);
}

bool agent_reached(struct agent *agent, int64_t time)
{
	if (time > agent->now)
		agent->wake_at = min_i64(agent->wake_at, time);
	return time <= agent->now;
}

void agent_log(struct agent *agent, enum log_level level, const char *unit, const char *fmt, ...)
{
	SCOPED(arena_free) struct arena a = { 0 };
	va_list args;
	va_start(args, fmt);
	const char *message = arena_vprintf(&a, fmt, args);
	va_end(args);
	agent->host.log(agent->host.context, level, unit, message);
}

struct unit_runner *agent_unit(const struct agent *agent, const char *name)
{
	struct unit_runner *unit = agent->units;
	while (unit && !str_eq(unit->name, name))
		unit = unit->next;
	return unit;
}

const struct machine_doc *agent_machine(const struct agent *agent)
{
	return &agent->wanted.machine;
}

/* Following the documents */

static void add_unit(struct agent *agent, const char *name)
{
	/* The name becomes a path, so even the controller's word is checked. */
	if (agent_unit(agent, name) || !unit_name_valid(name))
		return;
	struct unit_runner **at = &agent->units;
	while (*at && str_natural_compare((*at)->name, name) < 0)
		at = &(*at)->next;
	struct unit_runner *unit = runner_new(agent, name);
	unit->next = *at;
	*at = unit;
}

static int64_t update_status_interval(const struct wanted *w)
{
	const char *text = json_get_text(w->machine.model_config, "update-status-hook-interval");
	int64_t interval;
	struct err e;
	if (!text || !duration_parse(text, &interval, &e) || interval <= 0)
		return DEFAULT_UPDATE_STATUS_INTERVAL;
	return interval;
}

static void apply_push(void *context, const struct push *push)
{
	struct agent *agent = context;
	wanted_apply(&agent->wanted, push);
	agent->update_status_interval = update_status_interval(&agent->wanted);

	JSON_EACH_KEY (name, doc, wanted_all(&agent->wanted, DOC_UNIT))
		add_unit(agent, name);
	if (!agent->swept || push->full) {
		SCOPED(arena_free) struct arena a = { 0 };
		STRINGS_EACH (name, agent->host.list_units(agent->host.context, &a))
			add_unit(agent, name);
		agent->swept = true;
	}
	for (struct unit_runner *unit = agent->units; unit; unit = unit->next) {
		unit_view(&agent->wanted, unit->name, &unit->view);
		unit->caught_up = unit->hook_due = false;
		backlogs_follow(&unit->backlogs, &unit->view);
		runner_follow_documents(unit, push->full);
	}
	agent_tasks_follow_documents(agent);
	agent_containers_follow_documents(agent);
}

/* The loop */

/* A unit that a restored controller never knew was not removed, so its files must stay. */
static void drop_files(struct agent *agent, const char *unit)
{
	if (wanted_named(&agent->wanted, DOC_UNRECORDED, unit))
		return;
	agent_log(agent, LOG_INFO, NULL, "removing unit %s", unit);
	agent->host.remove_unit(agent->host.context, unit);
}

static bool advance_units(struct agent *agent)
{
	bool moved = false;
	for (struct unit_runner **at = &agent->units; *at;) {
		struct unit_runner *unit = *at;
		if (unit->view.exists) {
			moved |= runner_advance(unit);
		} else if (runner_wind_down(unit)) {
			drop_files(agent, unit->name);
			*at = unit->next;
			runner_free(unit);
			moved = true;
			continue;
		}
		at = &unit->next;
	}
	return moved;
}

static void report(struct agent *agent)
{
	bool quiet =
		!agent->storage.running && agent_tasks_quiet(agent) && !agent_must_reboot(agent);
	for (struct unit_runner *unit = agent->units; unit; unit = unit->next) {
		quiet &= runner_quiet(unit);
		runner_report(unit);
	}
	/* Work that no push caused, such as a retry, ends with an acknowledgement too. */
	if (quiet)
		link_acknowledge(&agent->link, agent->wanted.seq);
	else
		agent->link.acknowledged = 0;
}

static void set_timer(struct agent *agent, int64_t time)
{
	/* A timer that is early costs one idle pass, which is less than moving it every time. */
	if (time >= agent->timer)
		return;
	agent->timer = time;
	agent->host.set_timer(agent->host.context, max_i64(0, time - link_now(&agent->link)));
}

static void begin_event(struct agent *agent)
{
	agent->advancing = true;
	agent->now = link_now(&agent->link);
}

static void end_event(struct agent *agent)
{
	bool moved;
	do {
		agent->wake_at = INT64_MAX;
		/* Tasks go first, so that one gets its unit between two hooks. */
		moved = agent_tasks_advance(agent);
		moved |= advance_units(agent);
		moved |= agent_containers_advance(agent);
		moved = moved || upgrade_advance(agent);
	} while (moved);
	agent_storage_advance(agent);

	if (link_current(&agent->link))
		report(agent);
	agent_reboot_when_ready(agent);
	int64_t next_tick = link_tick(&agent->link);
	agent->advancing = false;
	set_timer(agent, min_i64(agent->wake_at, next_tick));
}

/* Events */

void agent_connected(struct agent *agent)
{
	begin_event(agent);
	link_connected(&agent->link);
	upgrade_reconnected(agent);
	for (struct unit_runner *unit = agent->units; unit; unit = unit->next)
		runner_reconnected(unit);
	end_event(agent);
}

void agent_disconnected(struct agent *agent)
{
	link_disconnected(&agent->link);
}

void agent_interfaces_changed(struct agent *agent)
{
	link_report_interfaces(&agent->link);
}

void agent_receive(struct agent *agent, json_t *frame)
{
	begin_event(agent);
	link_receive(&agent->link, frame, apply_push, agent);
	end_event(agent);
}

void agent_process_ended(struct agent *agent, int64_t id, const struct process_result *result)
{
	begin_event(agent);
	for (struct unit_runner *unit = agent->units; unit; unit = unit->next)
		if (unit->phase == UNIT_RUNNING && unit->process == id)
			runner_hook_ended(unit, result);
	agent_tasks_process_ended(agent, id, result);
	agent_containers_process_ended(agent, id, result);
	end_event(agent);
}

void agent_charm_ready(struct agent *agent, const char *name, const struct err *failure)
{
	begin_event(agent);
	struct unit_runner *unit = agent_unit(agent, name);
	if (unit && unit->phase == UNIT_UNPACKING)
		runner_charm_ready(unit, failure);
	end_event(agent);
}

void agent_exec(struct agent *agent, const struct exec_request *request)
{
	begin_event(agent);
	agent_tasks_add_local(agent, request);
	end_event(agent);
}

void agent_exec_abandon(struct agent *agent, const void *context)
{
	begin_event(agent);
	agent_tasks_abandon_local(agent, context);
	end_event(agent);
}

void agent_binary_ready(struct agent *agent, const struct err *failure)
{
	begin_event(agent);
	upgrade_fetched(agent, failure);
	end_event(agent);
}

void agent_storage_step_ended(struct agent *agent, const struct err *failure)
{
	begin_event(agent);
	agent_storage_record(agent, failure);
	end_event(agent);
}

void agent_timer(struct agent *agent)
{
	begin_event(agent);
	agent->timer = INT64_MAX;
	end_event(agent);
}

void agent_forward_log(struct agent *agent, const struct log_line *line)
{
	SCOPED(json_release) json_t *record = ENCODE_STRUCT(log_line, line);

	link_queue_log(&agent->link, record);
	if (!agent->advancing && agent->link.state == LINK_UP)
		set_timer(agent, link_now(&agent->link) + LOG_DELAY);
}
