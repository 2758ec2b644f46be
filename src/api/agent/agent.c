/* The Agent facade: a machine's connection, tasks and logs. */

#include "api/agent/agent.h"

#include "api/rpc/facades.h"
#include "model/app/leadership.h"
#include "model/app/unit.h"
#include "model/core/log_tail.h"
#include "model/core/task.h"
#include "model/machine/capability.h"
#include "model/machine/container.h"
#include "model/machine/machine.h"
#include "model/machine/unrecorded.h"
#include "model/network/device.h"
#include "proto/calls.h"
#include "proto/capability.h"
#include "spec/names.h"

/* Any longer, and the agent would ping in between. */
#define KEEPALIVE_INTERVAL (19 * SECOND)
/* Keepalives that arrive together cost a fraction of those that each wake the controller. */
#define KEEPALIVE_BEAT (SECOND / 2)

void agent_renew(struct presence *presence, int64_t machine_id, int64_t steady, json_t *response)
{
	presence_renew(presence, machine_id);
	ENCODE_INTO(response, lease_grant, .length = LEASE_LENGTH,
		    .next_renewal = KEEPALIVE_INTERVAL - steady % KEEPALIVE_BEAT);
}

static bool hello(struct call *c, UNUSED struct err *e)
{
	const struct hello *p = c->params;

	machine_called_in(c->tx, c->machine, p->version, p->hostname);
	devices_record(c->tx, c->machine, p->interfaces);
	if (p->has_inventory)
		unrecorded_note(c->tx, c->machine, &p->inventory);
	bool has_all = capabilities_record(c->tx, c->machine, p->capabilities);
	presence_greet(c->host->presence, row_id(c->machine), !has_all,
		       strings_contain(p->capabilities, CAPABILITY_PUSH_PARTS));
	agent_renew(c->host->presence, row_id(c->machine), c->steady, c->result);
	return true;
}

static bool keepalive(struct call *c, UNUSED struct err *e)
{
	agent_renew(c->host->presence, row_id(c->machine), c->steady, c->result);
	return true;
}

static bool set_interfaces(struct call *c, UNUSED struct err *e)
{
	const struct interfaces_report *p = c->params;

	devices_record(c->tx, c->machine, p->interfaces);
	return true;
}

static bool next_part(struct call *c, UNUSED struct err *e)
{
	presence_resume(c->host->presence, row_id(c->machine));
	return true;
}

static bool acknowledge(struct call *c, UNUSED struct err *e)
{
	const struct acknowledgement *p = c->params;

	presence_acknowledge(c->host->presence, row_id(c->machine), p->seq);
	return true;
}

static const struct row *own_task(struct call *c, struct err *e)
{
	const struct task_report *p = c->params;
	const struct row *task = task_find(c->tx, call_model_id(c), p->id, e);

	if (row_int(task, "machine_id") == row_id(c->machine))
		return task;
	return err_null(e, ERR_NOT_FOUND, "task \"%lld\" not found", (long long)p->id);
}

static bool begin_task(struct call *c, struct err *e)
{
	const struct row *task = own_task(c, e);
	return task && task_begin(c->tx, task, e);
}

static bool finish_task(struct call *c, struct err *e)
{
	const struct task_report *p = c->params;
	const struct row *task = own_task(c, e);

	if (!task)
		return false;
	if (p->status < TASK_COMPLETED || p->status == TASK_CANCELLED)
		return err_set(e, ERR_NOT_VALID, "a task cannot end as \"%s\"",
			       str_or(task_state_text(p->status), ""));
	task_finish(c->tx, row_id(task),
		    (struct task_outcome){ p->status, p->message, p->results });
	return true;
}

static bool log_task(struct call *c, struct err *e)
{
	const struct task_report *p = c->params;
	const struct row *task = own_task(c, e);

	if (task && !task_has_ended(task))
		task_log_add(c->tx, task, p->serial, str_or(p->message, ""));
	return task != NULL;
}

static bool finish_container_job(struct call *c, UNUSED struct err *e)
{
	const struct container_report *p = c->params;

	container_report(c->tx, p->id, row_id(c->machine), p->serial, p->result);
	return true;
}

/* A unit's last lines can arrive after its record has gone. */
static bool speaks_for_unit(struct call *c, const char *tag)
{
	const char *name;
	struct err not_a_unit;

	if (!tag_parse(c->arena, tag, TAG_UNIT, &name, &not_a_unit))
		return false;

	const struct row *unit = unit_lookup(c->tx, call_model_id(c), name);
	if (!unit)
		return unit_ever_existed(c->tx, call_model_id(c), name);
	return row_int(unit, "machine_id") == row_id(c->machine);
}

static bool write_log(struct call *c, UNUSED struct err *e)
{
	const struct log_batch *p = c->params;
	const char *own_tag = tag_format(c->arena, TAG_MACHINE, row_text(c->machine, "name"));
	const char *trusted = own_tag;

	if (!presence_note_log_batch(c->host->presence, row_id(c->machine), p->source, p->serial) ||
	    !log_tail_admit(c->tx, row_id(c->machine), p->source, p->serial))
		return true;
	JSON_EACH (record, p->records.items) {
		struct log_line line = DECODE(log_line, record);

		if (!json_is_object(record))
			continue;
		if (str_eq(line.tag, trusted) || speaks_for_unit(c, line.tag)) {
			trusted = line.tag;
		} else {
			line.tag = own_tag;
			record = json_keep(c->arena, ENCODE_STRUCT(log_line, &line));
		}
		c->host->log(c->host->context, row_text(c->model, "uuid"), record);
	}
	return true;
}

const struct method agent_methods[] = {
	{ "Agent", "Hello", ACCESS_AGENT, hello, PARAMS_OF(hello) },
	{ "Agent", "Keepalive", ACCESS_AGENT, keepalive },
	{ "Agent", "SetInterfaces", ACCESS_AGENT, set_interfaces, PARAMS_OF(interfaces_report) },
	{ "Agent", "NextPart", ACCESS_AGENT, next_part },
	{ "Agent", "Acknowledge", ACCESS_AGENT, acknowledge, PARAMS_OF(acknowledgement) },
	{ "Agent", "BeginTask", ACCESS_AGENT, begin_task, PARAMS_OF(task_report) },
	{ "Agent", "FinishTask", ACCESS_AGENT, finish_task, PARAMS_OF(task_report) },
	{ "Agent", "LogTask", ACCESS_AGENT, log_task, PARAMS_OF(task_report) },
	{ "Agent", "FinishContainerJob", ACCESS_AGENT, finish_container_job,
	  PARAMS_OF(container_report) },
	{ "Agent", "Log", ACCESS_AGENT, write_log, PARAMS_OF(log_batch) },
	{ 0 },
};
