/* The MachineManager facade. */

#include "api/facade/machine_manager/manual.h"
#include "api/rpc/facades.h"
#include "api/rpc/reply_forms.h"
#include "model/core/model.h"
#include "model/machine/instance.h"
#include "model/machine/machine.h"
#include "spec/constraints.h"
#include "spec/os_base.h"

/* clang-format off */
STATIC_DOCUMENT(add_params,
	("base", OBJECT, base),
	("constraints", OBJECT, constraints),
	("placement", OBJECT, placement),
	("container-type", TEXT, container_type),
	("parent-id", TEXT, parent),
	("disks", LIST, disks, UNBUILT));
/* clang-format on */

static bool read_placement(struct arena *a, const struct add_params *p, struct placement *placement,
			   struct err *e)
{
	if (str_empty(p->container_type) && !str_empty(p->parent))
		return err_set(e, ERR_NOT_VALID, "parent machine specified without container type");
	if (str_empty(p->container_type))
		return placement_from_json(a, p->placement, placement, e);
	*placement = (struct placement){
		.kind = PLACE_IN_CONTAINER,
		.container = p->container_type,
		.machine = str_or(p->parent, NULL),
	};
	return true;
}

static bool add_machine(struct call *c, struct err *e)
{
	const struct add_params *p = c->params;
	struct arena *a = c->arena;
	struct machine_request request = { 0 };
	json_t *constraints = constraints_check(a, p->constraints, e);

	if (!constraints || !read_placement(a, p, &request.placement, e) ||
	    !base_from_json(a, p->base, &request.base, e) || !manual_read_request(c, &request, e))
		return false;
	request.base = str_or(request.base, model_default_base(c->tx, c->model));
	request.constraints =
		constraints_merge(a, row_json(a, c->model, "constraints"), constraints);

	const struct row *machine = machine_add(c->tx, c->model, &request, e);
	json_put_text(c->result, "machine", row_text(machine, "name"));
	return machine != NULL;
}

STATIC_DOCUMENT(retry_params, ("machines", STRINGS, tags), ("all", BOOL, all));

static bool retry_provisioning(struct call *c, struct err *e)
{
	const struct retry_params *p = c->params;
	json_t *results = json_child_array(c->result, "results");

	if (p->all) {
		SQL_EACH (machine, c->tx, "SELECT * FROM machine WHERE model_id = ? ORDER BY id",
			  call_model_id(c))
			if (instance_retry(c->tx, machine, e))
				json_push(results, json_object());
		return true;
	}
	STRINGS_EACH (tag, p->tags) {
		const struct row *machine = call_find_machine(c, tag, e);
		json_t *result = json_push(results, json_object());

		if (!machine || !instance_retry(c->tx, machine, e))
			json_put(result, "error", reply_error(c, e));
	}
	reply_shape_empty(c->result, "results", NO_RESULTS_NULL);
	return true;
}

const struct method machine_methods[] = {
	{ "MachineManager", "AddMachines", ACCESS_WRITE, add_machine, PARAMS_OF(add_params),
	  .items = "params", .results = "machines" },
	{ "MachineManager", "RetryProvisioning", ACCESS_WRITE, retry_provisioning,
	  PARAMS_OF(retry_params) },
	{ 0 },
};
