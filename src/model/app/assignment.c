#include "model/app/assignment.h"

#include "model/app/application.h"
#include "model/app/charm.h"
#include "model/app/charm_fit.h"
#include "model/app/subordinate.h"
#include "model/controller/agent_binary.h"
#include "model/core/model.h"
#include "model/machine/machine.h"
#include "model/network/binding.h"
#include "model/network/machine_spaces.h"
#include "spec/constraints.h"

/*
 * By the constraints that the machine was asked for, not by its hardware: that is known only once
 * it is provisioned, so the choice would depend on timing.
 */
static bool find_clean(struct txn *tx, int64_t model_id, const struct machine_request *request,
		       struct strings spaces, int64_t *found, struct err *e)
{
	json_t *wanted = json_keep(tx->arena, json_deep_copy(request->constraints));
	int64_t after = 0;
	const struct row *machine;

	json_object_del(wanted, "arch"); /* a machine that names none has one all the same */
	json_object_del(wanted, "spaces");
	while ((machine = sql_row(
			tx,
			"SELECT * FROM machine INDEXED BY machine_clean"
			" WHERE model_id = ? AND clean AND life = 'alive' AND id > ? AND base = ?"
			" AND NOT is_controller AND NOT EXISTS (SELECT 1 FROM machine AS container"
			"  WHERE container.parent_id = machine.id AND container.life = 'alive')"
			" ORDER BY id",
			model_id, after, request->base))) {
		SCOPED(arena_free) struct arena scratch = { 0 };
		bool suits =
			constraints_satisfy(row_json(&scratch, machine, "constraints"), wanted) &&
			str_eq(machine_architecture(tx, machine),
			       constraints_architecture(request->constraints));

		if (suits && !machine_suits_spaces(tx, machine, spaces, &suits, e))
			return false;
		if (suits)
			break;
		after = row_id(machine);
	}
	*found = row_id(machine);
	return true;
}

static int64_t use_named(struct txn *tx, const struct row *model, const char *name,
			 const char *base, struct err *e)
{
	const struct row *machine = machine_find_host(tx, row_id(model), name, e);
	/* A local machine that was given no other base is as good for one charm as for another. */
	bool fits_all = model_shares_host(model) &&
			row_is(machine, "base", row_text(controller_get(tx), "base"));

	if (machine && !fits_all && !row_is(machine, "base", base)) {
		err_set(e, ERR_INCOMPATIBLE_BASE,
			"base does not match: unit has \"%s\", machine has \"%s\"", base,
			row_text(machine, "base"));
		return 0;
	}
	return row_id(machine);
}

/* It is the application's, unless a machine of another is named, and the charm runs there too. */
static bool settle_architecture(struct txn *tx, const struct row *application,
				struct machine_request *request, struct err *e)
{
	const struct row *host =
		machine_lookup(tx, row_int(application, "model_id"), request->placement.machine);
	const char *own = application_architecture(tx, application);
	const char *architecture = host ? machine_architecture(tx, host) : own;

	if (!str_eq(constraints_architecture(request->constraints), architecture))
		request->constraints = constraints_merge(
			tx->arena, request->constraints,
			json_keep(tx->arena, json_pack("{s:s}", "arch", architecture)));
	return str_eq(architecture, own) ||
	       charm_check_architecture(tx->arena, charm_of(tx, application), request->base,
					architecture, e);
}

/* The application, and the subordinates that come with each of its units. */
static struct rows applications_to_place(struct txn *tx, const struct row *application)
{
	struct rows all = { 0 };

	ARENA_PUSH(tx->arena, all.items, all.count, application);
	ROWS_EACH (attached, applications_attached_to(tx, row_id(application)))
		ARENA_PUSH(tx->arena, all.items, all.count, application_get(tx, row_id(attached)));
	return all;
}

static int64_t choose_machine(struct txn *tx, const struct row *model, struct rows applications,
			      const struct machine_request *request, struct err *e)
{
	struct strings spaces = constraints_spaces(tx->arena, request->constraints);
	int64_t clean = 0;

	if (request->placement.kind == PLACE_ON_MACHINE)
		return use_named(tx, model, request->placement.machine, request->base, e);
	ROWS_EACH (application, applications)
		ROWS_EACH (binding, bindings_that_demand(tx, row_id(application)))
			strings_add(tx->arena, &spaces, row_text(binding, "space"));
	if (request->placement.kind == PLACE_ANYWHERE &&
	    !find_clean(tx, row_id(model), request, spaces, &clean, e))
		return 0;
	return clean ?: row_id(machine_add(tx, model, request, e));
}

int64_t assign_machine(struct txn *tx, const struct row *model, const struct row *application,
		       const struct placement *placement, struct err *e)
{
	struct arena *a = tx->arena;
	struct machine_request request = {
		.base = row_text(application, "base"),
		.constraints = constraints_merge(a, row_json(a, model, "constraints"),
						 row_json(a, application, "constraints")),
		.placement = *placement,
		.application = application,
	};

	if (!settle_architecture(tx, application, &request, e))
		return 0;

	struct rows applications = applications_to_place(tx, application);
	const struct row *machine =
		machine_get(tx, choose_machine(tx, model, applications, &request, e));
	ROWS_EACH (placed, applications)
		if (!machine || !machine_require_bindings(tx, machine, placed, e))
			return 0;
	return row_id(machine);
}
