/*
 * A reboot that a charm asked for. The unit's record names the boot that must end, so the request
 * survives a crash of the agent, and lapses by itself.
 */
#include "agent/core/internal.h"

bool agent_must_reboot(const struct agent *agent)
{
	for (const struct unit_runner *unit = agent->units; unit; unit = unit->next) {
		const char *boot = json_get_text(unit->record, "reboot-from");
		if (boot && str_eq(boot, agent->host.boot_id))
			return true;
	}
	return false;
}

static bool is_at_rest(const struct unit_runner *unit)
{
	return !unit->unsaved &&
	       (unit->phase == UNIT_READY || unit->phase == UNIT_LENT || unit->phase == UNIT_DEAD);
}

void agent_reboot_when_ready(struct agent *agent)
{
	if (agent->rebooting || !agent_must_reboot(agent) || agent_tasks_running(agent) ||
	    !link_answered(&agent->link, agent->link.calls_made))
		return;
	for (const struct unit_runner *unit = agent->units; unit; unit = unit->next)
		if (!is_at_rest(unit))
			return;
	agent->rebooting = true;
	agent_log(agent, LOG_INFO, NULL, "rebooting, as a charm asked");
	agent->host.reboot(agent->host.context);
}
