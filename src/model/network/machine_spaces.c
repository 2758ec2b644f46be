#include "model/network/machine_spaces.h"

#include "model/core/model.h"
#include "model/machine/container.h"
#include "model/machine/machine.h"
#include "model/machine/manual_host.h"
#include "model/network/address.h"
#include "model/network/binding.h"
#include "spec/charm/charm.h"
#include "spec/constraints.h"

struct spaces machine_spaces_needed(struct txn *tx, struct arena *a, const struct row *machine)
{
	struct spaces needed = { 0 };

	SQL_EACH (space, tx,
		  "SELECT space.* FROM machine_space JOIN space ON space.id = space_id"
		  " WHERE machine_id = ? ORDER BY name",
		  row_id(machine))
		ARENA_PUSH(a, needed.items, needed.count, space_describe(tx, a, space));
	return needed;
}

static struct strings constrained_to(struct txn *tx, const struct row *machine)
{
	return constraints_spaces(tx->arena, row_json(tx->arena, machine, "constraints"));
}

struct spaces machine_spaces_excluded(struct txn *tx, struct arena *a, const struct row *machine)
{
	struct spaces excluded = { 0 };

	STRINGS_EACH (item, constrained_to(tx, machine)) {
		const char *name = str_after(item, "^");
		const struct row *space = space_lookup(tx, row_int(machine, "model_id"), name);

		if (space)
			ARENA_PUSH(a, excluded.items, excluded.count, space_describe(tx, a, space));
	}
	return excluded;
}

/* A container whose host has failed has no failure of its own to show. */
static bool cannot_start(struct txn *tx, const struct row *machine)
{
	for (; machine && !machine_has_called_in(machine);
	     machine = machine_get(tx, row_int(machine, "parent_id"))) {
		const struct row *instance = instance_get(tx, row_id(machine));
		enum condition condition = condition_of(instance);

		if (row_int(instance, "gave_up") || (condition && condition != CONDITION_STARTING))
			return true;
	}
	return false;
}

bool machine_await_addresses(struct txn *tx, const struct row *machine, struct err *e)
{
	return machine_has_called_in(machine) || cannot_start(tx, machine) ||
	       err_set(e, ERR_WAIT, "waiting for machine %s to report its addresses",
		       row_text(machine, "name"));
}

static bool is_existing_host(const struct row *machine)
{
	return str_after(row_text(machine, "instance_id"), MANUAL_PREFIX);
}

static bool was_asked_for(struct txn *tx, const struct row *machine, const struct row *space)
{
	return sql_int(tx, "SELECT 1 FROM machine_space WHERE machine_id = ? AND space_id = ?",
		       row_id(machine), row_id(space));
}

static bool check_cloud_can_meet(struct txn *tx, const struct row *space, struct err *e)
{
	const struct row *model = model_get(tx, row_int(space, "model_id"));
	const struct cloud_type *cloud = model_cloud_type(model);
	const char *name = row_text(space, "name");

	if (!sql_int(tx, "SELECT 1 FROM subnet WHERE space_id = ?", row_id(space)))
		return err_set(e, ERR_NOT_VALID, "space \"%s\" has no subnets", name);
	if (!cloud->meets_spaces)
		return err_set(e, ERR_NOT_SUPPORTED,
			       "the %s cloud cannot put a new machine in space \"%s\"", cloud->name,
			       name);
	return !cloud->lists_subnets ||
	       sql_int(tx, "SELECT 1 FROM subnet WHERE space_id = ? AND provider_id != ''",
		       row_id(space)) ||
	       err_set(e, ERR_NOT_VALID, "space \"%s\" has no subnet on cloud \"%s\"", name,
		       row_text(model, "cloud"));
}

/* The machine's own constraints stay as the user gave them. */
static bool ask_for(struct txn *tx, const struct row *machine, const struct row *space,
		    struct err *e)
{
	const char *name = row_text(space, "name");

	if (constraints_exclude_space(row_json(tx->arena, machine, "constraints"), name))
		return err_set(e, ERR_NOT_VALID,
			       "space \"%s\" is needed, but the machine's constraints exclude it",
			       name);
	if (container_get(tx, row_id(machine)) &&
	    containers_are_private(tx, row_int(machine, "model_id")))
		return err_set(
			e, ERR_NOT_VALID,
			"a container cannot be in space \"%s\", since"
			" container-networking-method=local puts it behind its host's own bridge",
			name);
	if (!row_int(machine, "parent_id") && !check_cloud_can_meet(tx, space, e))
		return false;
	sql_exec(tx, "INSERT INTO machine_space (model_id, machine_id, space_id) VALUES (?, ?, ?)",
		 row_int(machine, "model_id"), row_id(machine), row_id(space));
	return true;
}

static bool check_has_address(struct txn *tx, const struct row *machine, const char *space,
			      struct err *e)
{
	/* Its cloud may know the address long before its agent runs. */
	if (strings_contain(machine_spaces(tx, machine), space))
		return true;
	return machine_await_addresses(tx, machine, e) &&
	       err_set(e, ERR_REFUSED, "machine %s has no address in space \"%s\"",
		       row_text(machine, "name"), space);
}

static bool is_being_added(struct txn *tx, const struct row *machine)
{
	return tx->first_new_machine_id && row_id(machine) >= tx->first_new_machine_id &&
	       !is_existing_host(machine);
}

bool machine_require_space(struct txn *tx, const struct row *machine, const char *name,
			   struct err *e)
{
	const struct row *space = space_find(tx, row_int(machine, "model_id"), name, e);

	if (!space)
		return false;
	if (space_is_alpha(space))
		return true;

	/* A container reaches a space through its host. */
	for (; machine && !was_asked_for(tx, machine, space);
	     machine = machine_get(tx, row_int(machine, "parent_id"))) {
		if (!is_being_added(tx, machine))
			return check_has_address(tx, machine, name, e);
		if (!ask_for(tx, machine, space, e))
			return false;
	}
	return true;
}

bool machine_require_constraints(struct txn *tx, const struct row *machine, struct err *e)
{
	STRINGS_EACH (item, constrained_to(tx, machine)) {
		const char *excluded = str_after(item, "^");

		if (excluded ? !space_find(tx, row_int(machine, "model_id"), excluded, e)
			     : !machine_require_space(tx, machine, item, e))
			return e->code != ERR_WAIT && err_wrap(e, "the spaces constraint");
	}
	return true;
}

bool machine_require_bindings(struct txn *tx, const struct row *machine,
			      const struct row *application, struct err *e)
{
	ROWS_EACH (binding, bindings_that_demand(tx, row_id(application)))
		if (!machine_require_space(tx, machine, row_text(binding, "space"), e))
			return e->code != ERR_WAIT &&
			       err_wrap(e, "\"%s\" is bound to space \"%s\"",
					row_text(application, "name"), row_text(binding, "space"));
	if (row_int(machine, "parent_id") && is_being_added(tx, machine) &&
	    bindings_use_alpha(tx, application))
		sql_exec(tx, "UPDATE container SET needs_alpha = 1 WHERE id = ?", row_id(machine));
	return true;
}

bool machine_suits_spaces(struct txn *tx, const struct row *machine, struct strings spaces,
			  bool *suits, struct err *e)
{
	bool by_address = is_existing_host(machine);

	*suits = true;
	if (spaces.count && by_address && !machine_await_addresses(tx, machine, e))
		return false;
	STRINGS_EACH (item, spaces) {
		const char *excluded = str_after(item, "^");

		if (str_eq(item, DEFAULT_SPACE))
			continue;
		if (by_address)
			*suits &= strings_contain(machine_spaces(tx, machine), excluded ?: item) ==
				  !excluded;
		else if (excluded)
			*suits &= constraints_exclude_space(
				row_json(tx->arena, machine, "constraints"), excluded);
		else
			*suits &= was_asked_for(
				tx, machine, space_lookup(tx, row_int(machine, "model_id"), item));
	}
	return true;
}

void machine_spaces_forget_lost(struct txn *tx, const json_t *subnet_ids)
{
	sql_exec(tx,
		 "DELETE FROM machine_space WHERE machine_id IN (SELECT machine_id FROM address"
		 "  WHERE subnet_id IN (SELECT value FROM json_each(?)))"
		 " AND NOT EXISTS (SELECT 1 FROM address JOIN subnet ON subnet.id = subnet_id"
		 "  WHERE address.machine_id = machine_space.machine_id"
		 "  AND subnet.space_id = machine_space.space_id)",
		 subnet_ids);
}
