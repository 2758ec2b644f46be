/* Which NICs a container gets, from its bindings and constraints and its host's devices. */
#include "model/machine/capability.h"
#include "model/machine/container.h"
#include "model/machine/instance.h"
#include "model/network/container_nics.h"
#include "model/network/device.h"
#include "spaces_rig.h"
#include "spec/cidr.h"

#define ALPHA "eth0=10.9.0.5/24"
#define DB "bond0.10=10.1.0.5/24"
#define WEB "br-web=10.2.0.5/24"

static struct txn tx;

/* Unlike system's, its containers are real ones. */
static void add_model_on_lxd(void)
{
	static struct subnet bridges[] = {
		{ "10.1.0.0/24", "1" },
		{ "10.2.0.0/24", "2" },
		{ "10.9.0.0/24", "3" },
	};

	put_file("cloud.yaml", "clouds: {rack: {type: lxd, endpoint: 'unix:///nowhere'}}");
	geas("add-cloud rack -f cloud.yaml --controller local");
	geas("add-model net rack");
	answer_listing(bridges, COUNT_OF(bridges), NULL);
	add_spaces();
}

/* The first of the commands adds the container 0/lxd/0. */
static void begin(const char *commands)
{
	add_model_on_lxd();
	STRINGS_EACH (command, strings_split(a, commands, "\n"))
		geas(command);
	tx = open_store();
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

/* Had they been typed slowly, the container would have been made by then. */
static void later_commands_add_no_nic(UNUSED void **state)
{
	begin("deploy ./site --bind db --to lxd\n"
	      "bind site admin=alpha\n"
	      "deploy ./probe --to 0/lxd/0\n"
	      "deploy ./probe-sub\n"
	      "integrate site probe-sub");
	host_has(DB " " ALPHA);
	assert_string_equal(outcome(), "eth0@bond0.10");
}

static void a_bundles_subordinate_in_alpha_takes_a_nic(UNUSED void **state)
{
	put_file("bundle.yaml",
		 "applications:\n"
		 "  site: {charm: ./site, num_units: 1, to: [lxd:new], bindings: {'': db}}\n"
		 "  logs: {charm: ./probe-sub}\n"
		 "relations: [[logs:host, site:juju-info]]\n");
	begin("deploy ./bundle.yaml");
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

static void a_private_container_is_refused_a_space(UNUSED void **state)
{
	add_model_on_lxd();
	geas("model-config container-networking-method=local");
	expect_part(rig_run("deploy ./site --bind db --to lxd").err,
		    "a container cannot be in space \"db\"");
	geas("deploy ./site --to lxd");
}

static void a_container_is_waited_for_until_its_host_fails(UNUSED void **state)
{
	add_model_on_lxd();
	geas("deploy ./site --to lxd");
	STRINGS_EACH (line, STRINGS_OF("add-space new 10.9.0.0/24", "bind site db"))
		expect_part(rig_run(line).err, PARKED);

	tx = open_store();
	instance_failed(&tx, instance_get(&tx, row_id(newest_machine(&tx, "0"))), "no room", true);
	expect_ok(txn_ok(&tx, e) && store_commit(rig.store, e));
	geas("add-space new 10.9.0.0/24");
	expect_part(rig_run("bind site db").err, "machine 0/lxd/0 has no address in space");
}

static void a_preview_and_a_refusal_speak_plainly(UNUSED void **state)
{
	add_model_on_lxd();
	assert_null(strstr(geas("add-machine --dry-run").out, "zone_turn"));
	expect_part(rig_run("add-space new 10.4.0.0/24").err, "run reload-spaces");
}

#define NIC_CASE(name) cmocka_unit_test_setup_teardown(name, rig_start, stop)
#define COMMAND_CASE(name) cmocka_unit_test_setup_teardown(name, rig_start, rig_stop)

int main(void)
{
	const struct CMUnitTest tests[] = {
		NIC_CASE(the_first_nic_is_where_the_host_is_known),
		NIC_CASE(an_endpoint_left_in_alpha_takes_a_nic_if_the_host_is_there),
		NIC_CASE(later_commands_add_no_nic),
		NIC_CASE(a_bundles_subordinate_in_alpha_takes_a_nic),
		NIC_CASE(only_a_host_in_one_space_has_an_obvious_one),
		NIC_CASE(alpha_can_be_chosen),
		NIC_CASE(a_space_that_cannot_be_given_is_named),
		COMMAND_CASE(a_private_container_is_refused_a_space),
		COMMAND_CASE(a_container_is_waited_for_until_its_host_fails),
		COMMAND_CASE(a_preview_and_a_refusal_speak_plainly),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
