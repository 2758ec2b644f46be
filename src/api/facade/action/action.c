/* The Action facade: commands for exec, and reading a task. */

#include "api/rpc/facades.h"
#include "api/view/task.h"
#include "base/clock.h"
#include "model/app/application.h"
#include "model/app/unit.h"
#include "model/core/task.h"
#include "model/machine/machine.h"
#include "spec/names.h"

struct run_params {
	const char *commands, *group, *user;
	struct strings applications, machines, units;
	struct duration timeout;
	bool parallel, all;
};

static const struct field run_params_fields[] = {
	{ "commands", AT(struct run_params, commands), .required = true },
	{ "applications", AT(struct run_params, applications) },
	{ "machines", AT(struct run_params, machines) },
	{ "units", AT(struct run_params, units) },
	{ "timeout", AT(struct run_params, timeout) },
	{ "parallel", AT(struct run_params, parallel) },
	{ "execution-group", AT(struct run_params, group) },
	{ 0 },
};

static const struct field user_fields[] = {
	{ "user", AT(struct run_params, user), .required = true },
	{ "commands", AT(struct run_params, commands), .required = true },
	{ "machines", AT(struct run_params, machines) },
	{ "all", AT(struct run_params, all) },
	{ "timeout", AT(struct run_params, timeout) },
	{ "parallel", AT(struct run_params, parallel) },
	{ "execution-group", AT(struct run_params, group) },
	{ 0 },
};

struct targets {
	struct rows units, machines;
};

static void add_once(struct arena *a, struct rows *list, struct idmap *listed,
		     const struct row *target)
{
	if (idmap_add(listed, row_id(target)))
		ARENA_PUSH(a, list->items, list->count, target);
}

static int by_name(const void *left, const void *right)
{
	const struct row *const *a = left, *const *b = right;

	return strcmp(row_text(*a, "name"), row_text(*b, "name"));
}

static bool find_units(struct call *c, const struct run_params *p, struct rows *units,
		       struct err *e)
{
	SCOPED(idmap_free) struct idmap applications = { 0 };
	SCOPED(idmap_free) struct idmap listed = { 0 };

	STRINGS_EACH (name, p->applications) {
		const struct row *application = application_find(c->tx, call_model_id(c), name, e);
		if (!application)
			return false;
		if (!idmap_add(&applications, row_id(application)))
			continue;
		ROWS_EACH (unit, units_of_application(c->tx, row_id(application)))
			add_once(c->arena, units, &listed, unit);
	}
	STRINGS_EACH (name, p->units) {
		const struct row *unit = unit_find(c->tx, call_model_id(c), name, e);
		if (!unit)
			return false;
		add_once(c->arena, units, &listed, unit);
	}
	if (units->count > 1)
		qsort(units->items, units->count, sizeof *units->items, by_name);
	return true;
}

static bool find_machines(struct call *c, struct strings names, struct rows *machines,
			  struct err *e)
{
	SCOPED(idmap_free) struct idmap listed = { 0 };

	STRINGS_EACH (name, names) {
		const struct row *machine = machine_find(c->tx, call_model_id(c), name, e);
		if (!machine)
			return false;
		if (row_int(machine, "is_controller"))
			return err_set(e, ERR_NOT_SUPPORTED,
				       "machine %s runs the controller, and takes no commands",
				       name);
		add_once(c->arena, machines, &listed, machine);
	}
	return true;
}

static const char *summarise(struct arena *a, struct targets targets)
{
	struct strings tags = { 0 };

	ROWS_EACH (unit, targets.units)
		strings_add(a, &tags, tag_format(a, TAG_UNIT, row_text(unit, "name")));
	ROWS_EACH (machine, targets.machines)
		strings_add(a, &tags, tag_format(a, TAG_MACHINE, row_text(machine, "name")));
	return operation_summary(a, EXEC_TASK, tags);
}

static bool enqueue(struct call *c, struct targets targets, struct err *e)
{
	const struct run_params *p = c->params;
	struct arena *a = c->arena;
	json_t *parameters = json_keep(a, json_object());
	bool parallel = !json_is_false(fields_lookup(c->sent, "parallel"));
	struct task_request request = { EXEC_TASK, parameters, parallel, p->group };

	if (targets.units.count + targets.machines.count == 0)
		return err_set(e, ERR_NOT_FOUND,
			       "there is no unit or machine to run the command on");
	json_put_text(parameters, "command", p->commands);
	json_put_int(parameters, "timeout", max_i64(p->timeout.ms, 0) * NANOSECONDS_PER_MS);
	json_put_bool(parameters, "workload-context", false);
	json_put_nonempty(parameters, "user", p->user);

	const struct row *operation = operation_add(c->tx, call_model_id(c), summarise(a, targets));
	json_t *actions = json_child_array(c->result, "actions");
	json_put_text(c->result, "operation",
		      numbered_tag(a, TAG_OPERATION, row_int(operation, "number")));
	ROWS_EACH (unit, targets.units) {
		const struct row *task = task_add_for_unit(c->tx, operation, unit, &request);
		if (task)
			view_task(c->tx, task, json_push(actions, json_object()));
	}
	ROWS_EACH (machine, targets.machines) {
		const struct row *task = task_add_for_machine(c->tx, operation, machine, &request);
		if (task)
			view_task(c->tx, task, json_push(actions, json_object()));
	}
	return true;
}

static bool run(struct call *c, struct err *e)
{
	const struct run_params *p = c->params;
	struct targets targets = { 0 };

	return find_units(c, p, &targets.units, e) &&
	       find_machines(c, p->machines, &targets.machines, e) && enqueue(c, targets, e);
}

static bool run_on_all_machines(struct call *c, struct err *e)
{
	struct targets targets = {
		.machines = sql_rows(
			c->tx,
			"SELECT * FROM machine WHERE model_id = ? AND NOT is_controller ORDER BY id",
			call_model_id(c)),
	};

	return enqueue(c, targets, e);
}

/* A method of its own, since an older controller would ignore one more key, and run it as root. */
static bool run_as_user(struct call *c, struct err *e)
{
	const struct run_params *p = c->params;

	if (str_empty(p->user))
		return err_set(e, ERR_NOT_VALID, "the user's name is empty");
	return p->all ? run_on_all_machines(c, e) : run(c, e);
}

static bool get_action(struct call *c, struct err *e)
{
	const struct row *task = call_find_task(c, e);

	if (!task)
		return err_set(e, ERR_NOT_FOUND, "id not found");
	view_task(c->tx, task, c->result);
	return true;
}

const struct method action_methods[] = {
	{ "Action", "Run", ACCESS_ADMIN, run, PARAMS_OF(run_params) },
	{ "Action", "RunOnAllMachines", ACCESS_ADMIN, run_on_all_machines, PARAMS_OF(run_params) },
	{ "Geas", "RunAsUser", ACCESS_ADMIN, run_as_user, PARAMS(struct run_params, user_fields) },
	{ "Action", "Actions", ACCESS_READ, get_action, ENTITIES },
	{ 0 },
};
