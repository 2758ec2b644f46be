#include "model/network/container_nics.h"

#include "model/cloud/cloud_resource.h"
#include "model/machine/capability.h"
#include "model/machine/container.h"
#include "model/machine/instance.h"
#include "model/machine/machine.h"
#include "model/network/address.h"
#include "model/network/machine_spaces.h"
#include "spec/charm/charm.h"

static bool is_constrained_to_alpha(struct txn *tx, const struct row *machine)
{
	const json_t *constraints = row_json(tx->arena, machine, "constraints");

	return strings_contain(constraints_spaces(tx->arena, constraints), DEFAULT_SPACE);
}

/* An address that no subnet holds, such as one of a workload's own bridge, is in no space here. */
static struct strings known_spaces(struct txn *tx, const struct row *host)
{
	struct strings names = { 0 };

	ADDRESSES_EACH (address, addresses_of(tx, host))
		if (address->space_id)
			strings_add_once(tx->arena, &names, address->space);
	if (names.count == 0)
		strings_add(tx->arena, &names, DEFAULT_SPACE);
	return names;
}

/* Alpha alone demands nothing, but beside another space it takes a NIC too. */
static struct strings needed_spaces(struct txn *tx, const struct row *machine,
				    const struct row *host)
{
	struct strings names =
		spaces_names(tx->arena, machine_spaces_needed(tx, tx->arena, machine));

	if (is_constrained_to_alpha(tx, machine) ||
	    (names.count && strings_contain(known_spaces(tx, host), DEFAULT_SPACE) &&
	     row_int(container_get(tx, row_id(machine)), "needs_alpha")))
		strings_add(tx->arena, &names, DEFAULT_SPACE);
	return names;
}

static bool infer_space(struct txn *tx, const struct row *machine, const struct row *host,
			struct strings *spaces, struct err *e)
{
	struct arena *a = tx->arena;
	struct strings excluded = spaces_names(a, machine_spaces_excluded(tx, a, machine));
	struct strings all = known_spaces(tx, host);

	STRINGS_EACH (name, all)
		if (!strings_contain(excluded, name))
			strings_add(a, spaces, name);
	strings_sort(all);
	return spaces->count == 1 ||
	       err_set(e, ERR_NOT_VALID,
		       "no obvious space for container \"%s\", host machine has spaces: \"%s\"; name"
		       " one with a binding or the constraint spaces",
		       row_text(machine, "name"), strings_join(a, all, "\", \""));
}

/* They are in the order of the host's addresses, so that eth0 is where the host is known. */
static bool place(struct txn *tx, const struct row *machine, const struct row *host,
		  struct strings spaces, struct nics *chosen, struct err *e)
{
	struct arena *a = tx->arena;
	const char *token =
		row_text(cloud_resource_of(tx, CLOUD_INSTANCE, row_id(machine)), "token");
	struct strings placed = { 0 };

	ADDRESSES_EACH (address, addresses_of(tx, host)) {
		if (!address->device || !strings_contain(spaces, address->space) ||
		    strings_contain(placed, address->space))
			continue;

		struct nic nic = { arena_printf(a, "eth%zu", chosen->count),
				   nic_mac(a, token, chosen->count), address->device,
				   address->space, address->cidr };
		ARENA_PUSH(a, chosen->items, chosen->count, nic);
		strings_add(a, &placed, address->space);
	}
	STRINGS_EACH (space, spaces)
		if (!strings_contain(placed, space))
			return err_set(
				e, ERR_NOT_VALID,
				"host machine \"%s\" has no available device in space \"%s\"",
				row_text(host, "name"), space);
	return true;
}

/* None, where no space matters, leaves the choice to the host. */
static bool choose(struct txn *tx, const struct row *container, struct nics *chosen, struct err *e)
{
	const struct row *machine = machine_get(tx, row_id(container));
	const struct row *host = machine_get(tx, row_int(container, "host_id"));
	struct strings spaces = needed_spaces(tx, machine, host);
	bool demands = machine_spaces_needed(tx, tx->arena, machine).count > 0;

	*chosen = (struct nics){ 0 };
	if (containers_are_private(tx, row_int(machine, "model_id")))
		return !demands ||
		       err_set(e, ERR_NOT_VALID,
			       "it needs space \"%s\", but container-networking-method=local puts it"
			       " behind its host's own bridge",
			       spaces.items[0]);
	if (capability_is_missing(tx, row_id(host), CAPABILITY_NETWORKS))
		return !demands || err_set(e, ERR_NOT_SUPPORTED,
					   "the agent of machine %s cannot put a container in space"
					   " \"%s\"; run \"geas upgrade-model\"",
					   row_text(host, "name"), spaces.items[0]);
	if (spaces.count == 0 && !infer_space(tx, machine, host, &spaces, e))
		return false;

	/* A cloud that reserves the address must know the subnet, though. */
	struct strings known = known_spaces(tx, host);
	if (known.count == 1 && spaces.count == 1 && str_eq(spaces.items[0], DEFAULT_SPACE) &&
	    str_eq(known.items[0], DEFAULT_SPACE) && !device_state_of(container))
		return true;
	return place(tx, machine, host, spaces, chosen, e);
}

void container_settle_nics(struct txn *tx, const struct row *container)
{
	const struct row *instance = instance_get(tx, row_id(container));
	struct nics chosen;
	struct err e;

	if (!is_wanted(instance) || row_text(instance, "provider_id") ||
	    row_text(container, "job") || device_state_of(container) == DEVICE_MADE ||
	    !machine_has_called_in(machine_get(tx, row_int(container, "host_id"))))
		return;
	if (choose(tx, container, &chosen, &e)) {
		if (!row_text(container, "nics"))
			cloud_resource_clear_attempts(tx, instance);
		container_put_nics(tx, row_id(container), chosen);
	} else if (!row_int(instance, "gave_up") || !row_is(instance, "last_error", e.msg)) {
		sql_exec(tx, "UPDATE container SET nics = NULL WHERE id = ?", row_id(container));
		instance_failed(tx, instance, e.msg, true);
	}
}

struct nics container_nics(struct arena *a, const struct row *container)
{
	return nics_from_json(a, row_json(a, container, "nics"));
}

void container_put_nics(struct txn *tx, int64_t id, struct nics nics)
{
	sql_exec(tx, "UPDATE container SET nics = ?1 WHERE id = ?2 AND nics IS NOT ?1",
		 json_keep(tx->arena, nics_to_json(nics)), id);
}
