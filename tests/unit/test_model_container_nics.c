/* Which NICs a container gets, from its bindings and constraints and its host's devices. */
#include "model/machine/capability.h"
#include "model/machine/container.h"
#include "model/machine/instance.h"
#include "model/network/container_nics.h"
#include "model/network/device.h"
#include "model/network/subnet.h"
#include "spaces_rig.h"
#include "spec/cidr.h"

#define ALPHA "eth0=10.9.0.5/24"
#define DB "bond0.10=10.1.0.5/24"
#define WEB "br-web=10.2.0.5/24"

static struct txn tx;

/* Adds the container 0/lxd/0, and makes it a real one, as it would be on any other cloud. */
static void begin(const char *command)
{
	add_model_with_spaces();
	geas(command);
	tx = open_store();

	const struct row *container = newest_machine(&tx, "0/lxd/0");
	sql_exec(&tx, "INSERT INTO container (id, host_id) VALUES (?, ?)", row_id(container),
		 row_int(container, "parent_id"));
	subnet_record(&tx, row_int(container, "model_id"), &(struct subnet){ "10.9.0.0/24" });
}

static int stop(void **state)
{
	expect_ok(txn_ok(&tx, e));
	store_abandon(rig.store);
	return rig_stop(state);
}

/* DEVICE=ADDRESS/BITS, separated by spaces. The first is the host's own address. */
static void host_has(const char *held)
{
	json_t *devices = json_keep(a, json_object());
	int64_t id = row_id(newest_machine(&tx, "0"));

	STRINGS_EACH (item, strings_split(a, held, " ")) {
		struct strings parts = strings_split(a, item, "=");
		const char *value = cidr_address(a, parts.items[1]);

		if (json_object_size(devices) == 0)
			addresses_record_provider(&tx, id, STRINGS_OF(value));
		json_put(devices, parts.items[0],
			 json_pack("{s:[s], s:{s:s}}", "ip-addresses", value, "networks", value,
				   parts.items[1]));
	}
	machine_called_in(&tx, machine_get(&tx, id), "3.6.101", "host");
	devices_record(&tx, machine_get(&tx, id), devices);
}

/* "eth0@PARENT ...", or why it has none. */
static const char *outcome(void)
{
	int64_t id = row_id(newest_machine(&tx, "0/lxd/0"));
	struct strings shown = { 0 };

	container_settle_nics(&tx, container_get(&tx, id));
	if (!row_text(container_get(&tx, id), "nics"))
		return str_or(row_text(instance_get(&tx, id), "last_error"), "undecided");
	assert_false(row_int(instance_get(&tx, id), "gave_up"));

	struct nics nics = container_nics(a, container_get(&tx, id));
	for (size_t i = 0; i < nics.count; i++)
		strings_add(a, &shown,
			    arena_printf(a, "%s@%s", nics.items[i].name, nics.items[i].parent));
	return strings_join(a, shown, " ");
}

static void the_first_nic_is_where_the_host_is_known(UNUSED void **state)
{
	begin("add-machine lxd --constraints spaces=db,web");
	assert_string_equal(outcome(), "undecided");
	host_has(WEB " " ALPHA " " DB);
	assert_string_equal(outcome(), "eth0@br-web eth1@bond0.10");
}

static void an_endpoint_left_in_alpha_takes_a_nic_if_the_host_is_there(UNUSED void **state)
{
	begin("deploy ./site --bind sql=db --to lxd");
	host_has(DB " vip0=172.16.0.1/32");
	assert_string_equal(outcome(), "eth0@bond0.10");
	host_has(DB " " ALPHA);
	assert_string_equal(outcome(), "eth0@bond0.10 eth1@eth0");
}

static void only_a_host_in_one_space_has_an_obvious_one(UNUSED void **state)
{
	begin("add-machine lxd");
	host_has(WEB " " DB);
	expect_part(outcome(),
		    "no obvious space for container \"0/lxd/0\", host machine has spaces:"
		    " \"db\", \"web\"");
	host_has(WEB);
	assert_string_equal(outcome(), "eth0@br-web");
	host_has(ALPHA);
	assert_string_equal(outcome(), "");
}

static void alpha_can_be_chosen(UNUSED void **state)
{
	begin("add-machine lxd --constraints spaces=alpha");
	host_has(DB " " ALPHA);
	assert_string_equal(outcome(), "eth0@eth0");
}

static void a_space_that_cannot_be_given_is_named(UNUSED void **state)
{
	begin("add-machine lxd --constraints spaces=db");
	host_has(ALPHA);
	expect_part(outcome(), "has no available device in space \"db\"");

	host_has(DB);
	capabilities_record(&tx, newest_machine(&tx, "0"), (struct strings){ 0 });
	expect_part(outcome(), "cannot put a container in space \"db\"");

	sql_exec(&tx, "UPDATE model SET config = '{\"container-networking-method\":\"local\"}'");
	expect_part(outcome(), "it needs space \"db\", but container-networking-method=local");
}

#define NIC_CASE(name) cmocka_unit_test_setup_teardown(name, rig_start, stop)

int main(void)
{
	const struct CMUnitTest tests[] = {
		NIC_CASE(the_first_nic_is_where_the_host_is_known),
		NIC_CASE(an_endpoint_left_in_alpha_takes_a_nic_if_the_host_is_there),
		NIC_CASE(only_a_host_in_one_space_has_an_obvious_one),
		NIC_CASE(alpha_can_be_chosen),
		NIC_CASE(a_space_that_cannot_be_given_is_named),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
