/* The methods behind advice that Juju has no command for. */

#include "api/rpc/facades.h"
#include "model/app/unit.h"
#include "model/machine/instance.h"

static bool start_machine(struct call *c, struct err *e)
{
	const struct row *machine = call_find_machine(c, call_tag(c), e);

	return machine && instance_request_start(c->tx, machine, e);
}

static bool wait_until_started(struct call *c, struct err *e)
{
	const struct row *machine = call_find_machine(c, call_tag(c), e);
	const struct row *instance = instance_get(c->tx, row_id(machine));
	const char *name = row_text(machine, "name");

	if (!machine)
		return false;
	if (!is_wanted(instance))
		return err_set(e, ERR_NOT_FOUND, "machine %s has no instance", name);
	if (row_int(instance, "start_wanted"))
		return err_set(e, ERR_WAIT, "waiting for machine %s to be started", name);
	return !row_text(instance, "start_error") ||
	       err_set(e, ERR_INTERNAL, "cannot start machine %s: %s", name,
		       row_text(instance, "start_error"));
}

STATIC_DOCUMENT(kill_params, ("tag", TEXT, tag, REQUIRED), ("retry", BOOL, retry));

static bool kill_hook(struct call *c, struct err *e)
{
	const struct kill_params *p = c->params;
	const struct row *unit = call_find_unit(c, p->tag, e);

	return unit && unit_kill_hook(c->tx, unit, p->retry, e);
}

const struct method remedy_methods[] = {
	{ "Geas", "StartMachines", ACCESS_WRITE, start_machine, ENTITIES },
	{ "Geas", "WaitMachinesStarted", ACCESS_WRITE, wait_until_started, ENTITIES,
	  .patient = true },
	{ "Geas", "KillHooks", ACCESS_WRITE, kill_hook, PARAMS_OF(kill_params),
	  .items = "entities" },
	{ 0 },
};
