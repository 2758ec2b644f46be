#include "networks.h"

#include <inttypes.h>

#include "machine.h"

#define FIRST_LEASE 25000

/* Every subnet is a /16. Its first addresses are those that instances start with. */
static const char *new_lease(struct sim *sim, const char *cidr)
{
	int64_t number = FIRST_LEASE + sim->cloud->leases++;

	return arena_printf(&sim->arena, "%.*s%" PRId64 ".%" PRId64,
			    (int)(strlen(cidr) - strlen("0.0/16")), cidr, number / 250,
			    1 + number % 250);
}

void networks_connect(struct machine *machine, struct server *server, struct spaces spaces)
{
	struct sim *sim = machine->sim;
	struct arena *a = &sim->arena;

	ARENA_PUSH(a, machine->leases, machine->lease_count,
		   (struct lease){ OWN_SUBNET, server->instance.address });
	for (const struct space *space = spaces.items; space < spaces.items + spaces.count;
	     space++) {
		if (space->subnets.count == 0)
			continue;

		const char *cidr = arena_strdup(a, space->subnets.items[0].cidr);
		ARENA_PUSH(a, machine->leases, machine->lease_count,
			   (struct lease){ cidr, new_lease(sim, cidr) });
	}
}

json_t *networks_describe(void *context, struct arena *a)
{
	const struct machine *machine = context;
	json_t *interfaces = json_keep(a, json_object());

	for (size_t i = 0; i < machine->lease_count; i++) {
		struct lease lease = machine->leases[i];

		json_put(interfaces, arena_printf(a, "eth%zu", i),
			 json_pack("{s[s] ss s{ss} ss}", "ip-addresses", lease.address,
				   "mac-address", arena_printf(a, "02:00:00:00:00:%02zx", i),
				   "networks", lease.address, lease.cidr, "type", "ethernet"));
	}
	return interfaces;
}

bool networks_change_a_lease(struct sim *sim)
{
	if (sim->cloud->count == 0)
		return false;

	struct server *server = sim->cloud->servers[dice_below(&sim->dice, sim->cloud->count)];
	struct machine *machine = server->machine;
	if (server->gone || !machine || !sim->has_spaces)
		return false;

	struct lease *lease = &machine->leases[dice_below(&sim->dice, machine->lease_count)];
	lease->address = new_lease(sim, lease->cidr);
	server->instance.address = machine->leases[0].address;
	TRACE(sim, "FAULT", "%s is given %s", machine->tag, lease->address);
	if (machine->agent)
		agent_interfaces_changed(machine->agent);
	return true;
}

/* Each unit in each relation, with the subnets of the space that its endpoint is bound to. */
static const char members[] =
	"SELECT unit, model.uuid, machine.name AS machine, relation_unit.data ->> 'ingress-address' AS told,"
	"  (SELECT group_concat(coalesce(cidr, 'none'), ' ') FROM space LEFT JOIN subnet ON space.id = space_id"
	"   WHERE space.number AND space.id = (SELECT space_id FROM binding"
	"    WHERE application_id = own.application_id AND endpoint IN (own.endpoint, '')"
	"    ORDER BY endpoint DESC)) AS subnets"
	" FROM relation_unit JOIN relation_end own USING (relation_id, application_id)"
	" JOIN machine ON machine.id = machine_id JOIN model ON model.id = machine.model_id"
	" WHERE state = 'joined' AND model.name = ?";

/* A forced command can leave a machine with no address in the space. It then tells none. */
void check_addresses_told(struct sim *sim, struct arena *a)
{
	ROWS_EACH (member, QUERY(sim, a, members, sim->model)) {
		const struct machine *machine =
			cloud_machine(sim, row_text(member, "uuid"), row_text(member, "machine"));
		struct strings subnets =
			strings_split(a, str_or(row_text(member, "subnets"), ""), " ");
		struct strings fitting = { 0 };

		for (size_t i = 0; i < machine->lease_count; i++)
			if (strings_contain(subnets, machine->leases[i].cidr))
				strings_add(a, &fitting, machine->leases[i].address);
		if (fitting.count == 0)
			strings_add(a, &fitting, subnets.count ? "" : machine->leases[0].address);
		if (!strings_contain(fitting, str_or(row_text(member, "told"), "")))
			violation(sim, "addresses", "%s tells others %s, not %s",
				  row_text(member, "unit"),
				  str_or(row_text(member, "told"), "nothing"), fitting.items[0]);
	}
}
