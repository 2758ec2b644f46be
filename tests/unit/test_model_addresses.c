/* What becomes of agents' and clouds' reports: preferred addresses, subnets and relation data. */
#include "model/app/unit.h"
#include "model/machine/instance.h"
#include "model/machine/machine.h"
#include "model/network/device.h"
#include "model/network/relation_address.h"
#include "model/network/space.h"
#include "model/network/unit_network.h"
#include "model/relation/scope.h"
#include "model_rig.h"
#include "spec/cidr.h"

static struct txn tx;

static const struct row *unit(void)
{
	return sql_row(&tx, "SELECT * FROM unit WHERE name = 'probe/0'");
}

static const struct row *machine(void)
{
	return machine_get(&tx, row_int(unit(), "machine_id"));
}

/* The unit probe/0, on a machine with its own network, to which the cloud gave that address. */
static void begin(const char *address)
{
	geas("add-model net system");
	geas("deploy ./probe");
	expect_ok(store_begin(rig.store, e));
	tx = (struct txn){ rig.store, a, .random = random_system() };
	instance_created(&tx, instance_get(&tx, row_id(machine())),
			 (struct instance_details){ "instance", "host", address });
}

static int stop(void **state)
{
	expect_ok(txn_ok(&tx, e));
	store_abandon(rig.store);
	return rig_stop(state);
}

/* "eth0=10.0.0.5/24 eth0=10.0.0.9/24*", where a star marks a secondary address. */
static void report(const char *held)
{
	json_t *devices = json_keep(a, json_object());

	STRINGS_EACH (item, strings_split(a, held, " ")) {
		struct strings parts = strings_split(a, item, "=*");
		json_t *device = json_child_object(devices, parts.items[0]);
		const char *value = cidr_address(a, parts.items[1]);

		json_push(json_child_array(device, "ip-addresses"), json_from_text(value));
		json_put_text(json_child_object(device, "networks"), value, parts.items[1]);
		if (strchr(item, '*'))
			json_push(json_child_array(device, "secondary"), json_from_text(value));
	}
	devices_record(&tx, machine(), devices);
}

static const char *values(struct addresses addresses)
{
	struct strings found = { 0 };

	ADDRESSES_EACH (address, addresses)
		strings_add(a, &found, address->value);
	return strings_join(a, found, " ");
}

#define expect_private(value) assert_string_equal(row_text(machine(), "address"), value)
#define expect_public(value) assert_string_equal(machine_public_address(machine()), value)
#define expect_all(list) assert_string_equal(values(addresses_of(&tx, machine())), list)

static void a_changed_lease_is_followed(UNUSED void **state)
{
	begin("10.0.5.5");
	report("eth0=10.0.5.5/24 eth1=10.0.1.2/24");
	expect_all("10.0.5.5 10.0.1.2");

	/* Another device stands in only until the first has an address again. */
	report("eth1=10.0.1.2/24");
	expect_private("10.0.1.2");
	report("eth0=10.0.6.9/24 eth0=10.0.6.3/24* eth1=10.0.1.2/24");
	expect_all("10.0.6.9 10.0.1.2 10.0.6.3");
	expect_public("10.0.6.9");

	/* A cloud that has not heard of it changes nothing. */
	instance_learn_address(&tx, row_id(machine()), "10.0.5.5");
	expect_private("10.0.6.9");
	report("eth0=10.0.6.9/24 eth0=10.0.5.5/24");
	expect_private("10.0.5.5");
	report("");
	expect_private("10.0.5.5");
}

static void a_lease_may_change_before_the_first_report(UNUSED void **state)
{
	begin("10.0.5.5");
	report("eth1=10.0.1.2/24 eth0=10.0.5.6/24");
	expect_all("10.0.5.6 10.0.1.2");
}

static void the_cloud_beats_the_agent(UNUSED void **state)
{
	begin("203.0.113.7");
	report("eth0=10.0.5.5/24 eth0=2001:db8::5/64");
	expect_private("203.0.113.7");

	addresses_record_provider(&tx, row_id(machine()), STRINGS_OF("203.0.113.7", "10.0.5.5"));
	expect_private("10.0.5.5");
	expect_public("203.0.113.7");
	expect_all("10.0.5.5 203.0.113.7 2001:db8::5");
}

static void an_agents_address_is_kept_until_a_better_scope_appears(UNUSED void **state)
{
	begin(NULL);
	report("eth0=203.0.113.7/24");
	expect_private("203.0.113.7");
	report("eth0=203.0.113.7/24 eth1=10.0.5.5/24");
	report("eth0=203.0.113.7/24 eth0=203.0.113.2/24 eth1=10.0.5.5/24 eth2=10.0.1.1/24");
	expect_private("10.0.5.5");
	expect_public("203.0.113.7");
}

static const char *subnets(void)
{
	return strings_join(a, sql_strings(&tx, "SELECT cidr FROM subnet ORDER BY cidr"), " ");
}

static void subnets_are_learnt_from_what_others_can_reach(UNUSED void **state)
{
	const char *held = "eth0=10.0.5.5/24 eth0=fd00::5/64 eth0=10.9.9.9/32* eth0=fe80::1/64"
			   " docker0=172.17.0.1/16 eth1=junk/8";

	begin("10.0.5.5");
	report(held);
	assert_string_equal(subnets(), "10.0.5.0/24 fd00::/64");
	expect_all("10.0.5.5 fd00::5 10.9.9.9");

	struct savepoint before = txn_savepoint(&tx);
	report(held);
	assert_int_equal(feed_since(&tx, before).count, 0);
	txn_undo(&tx, before);
}

static void a_report_is_bounded(UNUSED void **state)
{
	struct strings held = { 0 };

	begin("10.0.0.0");
	for (int i = 0; i < 5 * (DEVICES_MAX + 1); i++)
		strings_add(a, &held,
			    arena_printf(a, "eth%d=10.0.%d.%d/8", i / 5, i / 256, i % 256));
	report(strings_join(a, held, " "));
	assert_int_equal(sql_int(&tx, "SELECT count(*) FROM network_device"), DEVICES_MAX);
	assert_int_equal(addresses_of(&tx, machine()).count, ADDRESSES_MAX);
}

static const struct row *peers(void)
{
	return sql_row(&tx, "SELECT * FROM relation");
}

static const json_t *data(void)
{
	relation_addresses_update(&tx, machine());
	return row_json(a, sql_row(&tx, "SELECT data FROM relation_unit"), "data");
}

static void expect_data_of(const char *address)
{
	expect_json(data(), arena_printf(a,
					 "{'ingress-address':'%s','private-address':'%s',"
					 "'egress-subnets':'%s/32'}",
					 address, address, address));
}

static const char *digest(void)
{
	json_t *doc = unit_network_describe(&tx, machine(), addresses_of(&tx, machine()),
					    row_int(unit(), "application_id"));

	return json_get_text(json_keep(a, doc), "digest");
}

static void relation_data_follows_the_bound_space(UNUSED void **state)
{
	begin("10.0.5.5");
	report("eth0=10.0.5.5/24 eth1=10.0.1.2/24");
	scope_enter(&tx, unit(), peers());
	expect_data_of("10.0.5.5");

	const char *unbound = digest();
	int64_t model_id = row_int(unit(), "model_id");
	int64_t space_id = row_id(space_insert(&tx, model_id, "back", NULL));

	sql_exec(&tx, "UPDATE subnet SET space_id = ? WHERE cidr = '10.0.1.0/24'", space_id);
	assert_true(strings_contain(machine_spaces(&tx, machine()), "back"));
	sql_exec(&tx,
		 "INSERT INTO binding (model_id, application_id, endpoint, space_id)"
		 " VALUES (?, ?, 'peers', ?)",
		 model_id, row_int(unit(), "application_id"), space_id);
	expect_data_of("10.0.1.2");

	const char *bound = digest();
	assert_string_not_equal(bound, unbound);
	sql_exec(&tx, "UPDATE space SET name = 'rear' WHERE id = ?", space_id);
	assert_string_equal(digest(), bound);

	report("eth0=10.0.5.5/24");
	expect_json(data(), "{}");
	report("eth0=10.0.5.5/24 eth1=10.0.1.3/24");
	expect_data_of("10.0.1.3");

	expect_ok(scope_write_unit(&tx, unit(), peers(), json("{'ingress-address':'vip'}"), e));
	report("eth0=10.0.5.5/24 eth1=10.0.1.4/24");
	expect_json(data(), "{'ingress-address':'vip','private-address':'10.0.1.4',"
			    "'egress-subnets':'10.0.1.4/32'}");
}

#define REPORT_CASE(name) cmocka_unit_test_setup_teardown(name, rig_start, stop)

int main(void)
{
	const struct CMUnitTest tests[] = {
		REPORT_CASE(a_changed_lease_is_followed),
		REPORT_CASE(a_lease_may_change_before_the_first_report),
		REPORT_CASE(the_cloud_beats_the_agent),
		REPORT_CASE(an_agents_address_is_kept_until_a_better_scope_appears),
		REPORT_CASE(subnets_are_learnt_from_what_others_can_reach),
		REPORT_CASE(a_report_is_bounded),
		REPORT_CASE(relation_data_follows_the_bound_space),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
