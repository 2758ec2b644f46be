/* Carries a change of a machine's addresses, or of its units' bindings, to their relation data. */

#include "model/network/relation_address.h"

#include "controller/reconcile/reconciler.h"
#include "model/machine/machine.h"
#include "model/network/unit_network.h"

static void run(struct pass *pass, int64_t id)
{
	const struct row *machine = machine_get(pass->tx, id);

	if (machine)
		relation_addresses_update(pass->tx, machine);
}

const struct reconciler relation_address_reconciler = {
	.kind = KIND_MACHINE,
	.run = run,
	.at_start = "SELECT DISTINCT machine_id AS id FROM relation_unit WHERE machine_id != 0",
	.triggers = unit_network_triggers,
};
