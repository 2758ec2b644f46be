/* Names, tags, versions, bases, sizes, ports, placement and agent.conf. */
#include "expect.h"
#include "spec/agent_conf.h"
#include "spec/cidr.h"
#include "spec/names.h"
#include "spec/os_base.h"
#include "spec/placement.h"
#include "spec/ports.h"
#include "spec/size.h"
#include "spec/version.h"

#define UUID "deadbeef-0bad-400d-8000-4b1d0d06f00d"

struct pair {
	const char *given, *wanted;
};

TEST(names_follow_jujus_rules)
{
	static const struct {
		bool (*valid)(const char *name);
		const char *good, *bad;
	} rows[] = {
		{ application_name_valid, "a web2 my-2nd-app",
		  "Web 2web web-2 web- a--b a_b é a/0" },
		{ unit_name_valid, "web/0 a-b/10",
		  "web web/ web/01 web/-1 web/1/2 /0 a/9999999999999999999" },
		{ machine_name_valid, "0 12 3/lxd/0 3/lxd/0/kvm/1",
		  "01 -1 3/ 3/lxd 3/lxd/ 3//0 lxd:3" },
		{ endpoint_name_valid, "db db-admin db_2", "Db 2db db- db--x ../x a:b" },
		{ action_name_valid, "a 2 back-up", "-a a- a_b A a/b" },
		{ model_name_valid, "default 2 a-", "-a A a_b a/b" },
		{ controller_name_valid, "local A_b.c", ". .. -a a/b" },
		{ user_name_valid, "admin a.b+c bob@external", "a bob@ @x .ab a@b@c" },
		{ uuid_valid, UUID, UUID "0 deadbeef0bad-400d-8000-4b1d0d06f00d-" },
	};
	EACH_ROW (row, rows) {
		struct strings good = strings_split(a, row->good, " ");
		struct strings bad = strings_split(a, row->bad, " ");
		strings_add(a, &bad, NULL);
		strings_add(a, &bad, "");
		strings_add(a, &bad, repeated("a", NAME_MAX_LENGTH + 1));
		for (size_t i = 0; i < good.count; i++)
			if (!row->valid(good.items[i]))
				fail_msg("%s was refused", good.items[i]);
		for (size_t i = 0; i < bad.count; i++)
			if (row->valid(bad.items[i]))
				fail_msg("%s was accepted", str_or(bad.items[i], "nothing"));
	}
}

TEST(tags_carry_names_both_ways)
{
	static const struct {
		enum tag_kind kind;
		const char *name, *tag;
	} rows[] = {
		{ TAG_UNIT, "my-app/12", "unit-my-app-12" },
		{ TAG_MACHINE, "0/lxd/1", "machine-0-lxd-1" },
		{ TAG_RELATION, "my-web:db pg:db-admin", "relation-my-web.db#pg.db-admin" },
		{ TAG_RELATION, "web:peers", "relation-web.peers" },
		{ TAG_MODEL, UUID, "model-" UUID },
		{ TAG_USER, "bob@external", "user-bob@external" },
	};
	const char *name;
	enum tag_kind kind;
	EACH_ROW (row, rows) {
		assert_string_equal(tag_format(a, row->kind, row->name), row->tag);
		expect_ok(tag_parse_any(a, row->tag, &kind, &name, e));
		assert_int_equal(kind, row->kind);
		assert_string_equal(name, row->name);
	}
	static const char *const bad[] = { NULL, "unit-", "unit-web", "unit-web/0", "machine-0" };
	EACH_ROW (tag, bad)
		expect_refused(tag_parse(a, *tag, TAG_UNIT, &name, e), "is not a valid ");
}

TEST(versions_have_an_order)
{
	static const char *const rising[] = { "2.9.49", "3.6-beta2", "3.6-rc1",   "3.6.0",
					      "3.6.9",  "3.6.100",   "3.6.100.1", "3.10.0" };
	struct version previous = { 0 };
	struct version version;
	EACH_ROW (text, rising) {
		expect_ok(version_parse(*text, &version, e));
		assert_string_equal(version_format(a, version), *text);
		assert_int_equal(version_compare(previous, version), -1);
		assert_int_equal(version_compare(version, previous), 1);
		assert_int_equal(version_compare(version, version), 0);
		previous = version;
	}
	static const char *const bad[] = {
		NULL, "3.6", "3.6.", "3.6.1.", "3.6-1", "3.6.9999999999"
	};
	EACH_ROW (text, bad)
		expect_refused(version_parse(*text, &version, e), "invalid version");
}

TEST(releases_newer_than_the_binary_are_learnt)
{
	base_learn_releases("ubuntu", "version,codename,series,created\r\n"
				      "12.10,Quantal Quetzal,quantal,2012-04-26\r\n"
				      "24.04 LTS,Other Name,other,2023-10-12\r\n"
				      "97.10,Made Up,madeup,2097-04-23\r\n"
				      "98.04 LTS,Later Still,later,2097-10-15\r\n"
				      "98.10,Bad Name,../x\n99.04\n,Sid,sid,1993-08-16");
	assert_string_equal(base_to_series("ubuntu@97.10"), "madeup");
	assert_string_equal(base_from_series("later"), "ubuntu@98.04");
	STRINGS_EACH (series, STRINGS_OF("quantal", "other", "../x", "sid", "series", ""))
		assert_null(base_from_series(series));
	assert_null(base_to_series(""));
}

TEST(bases_are_normalised)
{
	const char *base;
	assert_string_equal(base_parse(a, "Ubuntu@24.04/stable", e), "ubuntu@24.04");
	expect_refused(base_parse(a, "jammy", e), "write it like ubuntu@22.04");
	expect_refused(base_parse(a, "ubuntu@../x", e), "invalid base");
	assert_string_equal(base_to_series(base_from_series("noble")), "noble");

	const json_t *wire = json_keep(a, base_to_json("debian@12"));
	expect_json(wire, "{'name':'debian','channel':'12/stable'}");
	expect_ok(base_from_json(a, wire, &base, e));
	assert_string_equal(base, "debian@12");
	expect_ok(base_from_json(a, NULL, &base, e));
	assert_null(base);
}

TEST(sizes_are_mebibytes_rounded_up)
{
	static const struct {
		const char *text;
		int64_t size;
	} rows[] = { { "512", 512 },
		     { "0.1M", 1 },
		     { "1.5G", 1536 },
		     { "2GiB", 2048 },
		     { "1TB", 1 << 20 } };
	int64_t size;
	EACH_ROW (row, rows) {
		expect_ok(size_parse(row->text, &size, e));
		assert_int_equal(size, row->size);
	}
	static const char *const bad[] = {
		"", "G", "-1", "1K", "1e3", "0x1", "nan", "1 G", "99999E"
	};
	EACH_ROW (text, bad)
		expect_refused(size_parse(*text, &size, e), "is not a size");
}

static struct port_range ports(const char *text)
{
	struct port_range range = { 0 };
	expect_ok(port_range_parse(text, &range, e));
	return range;
}

TEST(ports_are_ranges)
{
	static const struct pair good[] = { { "80", "80/tcp" },
					    { "53-53/UDP", "53/udp" },
					    { "1-65535", "1-65535/tcp" },
					    { "ICMP", "icmp" } };
	EACH_ROW (row, good)
		assert_string_equal(port_range_format(a, ports(row->given)), row->wanted);

	static const struct pair bad[] = {
		{ "0", "between 1 and 65535" },    { "65536", "between 0 and 65535" },
		{ "90-80", "invalid port range" }, { "80/sctp", "invalid protocol \"sctp\"" },
		{ "80/icmp", "any ports" },        { "-80", "invalid port" },
	};
	struct port_range range;
	EACH_ROW (row, bad)
		expect_refused(port_range_parse(row->given, &range, e), row->wanted);

	assert_true(port_ranges_overlap(ports("80-90"), ports("90")));
	assert_false(port_ranges_overlap(ports("80-90"), ports("91")));
	assert_false(port_ranges_overlap(ports("80"), ports("80/udp")));
}

TEST(placement_survives_the_wire)
{
	static const struct pair good[] = {
		{ "", "null" },
		{ "3/lxd/0", "{'scope':'#','directive':'3/lxd/0'}" },
		{ "lxd:3", "{'scope':'lxd','directive':'3'}" },
		{ "lxd", "{'scope':'lxd','directive':''}" },
		{ "zone=a:b", "{'scope':'" UUID "','directive':'zone=a:b'}" },
		{ "3com.lan", "{'scope':'" UUID "','directive':'3com.lan'}" },
	};
	struct placement placement;
	EACH_ROW (row, good) {
		expect_ok(placement_parse(a, row->given, &placement, e));
		expect_json(json_keep(a, placement_to_json(&placement, UUID)), row->wanted);
		expect_ok(placement_from_json(a, json(row->wanted), &placement, e));
		expect_json(json_keep(a, placement_to_json(&placement, UUID)), row->wanted);
	}
	static const char *const bad[] = { "01", "0/lxd", "lxd:", "lxd:x", "lxc:1" };
	EACH_ROW (text, bad)
		expect_refused(placement_parse(a, *text, &placement, e), "invalid placement");
}

TEST(agent_conf_reads_back)
{
	struct agent_identity written = {
		UUID,     UUID,           "3",
		"secret", "line\nline\n", strings_split(a, "127.0.0.1:1 [::1]:2", " ")
	};
	struct agent_identity identity;
	put_file("agent.conf", agent_conf_format(a, &written));
	expect_ok(agent_conf_read(a, "agent.conf", &identity, e));
	assert_string_equal(identity.ca_cert, written.ca_cert);
	expect_strings(identity.api_addresses, "127.0.0.1:1 [::1]:2");

	put_file("agent.conf", "{\"format\": 2}");
	expect_refused(agent_conf_read(a, "agent.conf", &identity, e), "has format 2");
}

TEST(ranges_hold_addresses)
{
	static const struct {
		const char *text, *first, *inside, *outside;
	} rows[] = {
		{ "10.1.2.3/9", "10.0.0.0/9", "10.127.0.1", "10.128.0.1" },
		{ "10.1.2.3/32", "10.1.2.3/32", "10.1.2.3", "10.1.2.2" },
		{ "0.0.0.0/0", "0.0.0.0/0", "192.0.2.1", "::1" },
		{ "fd00:1::5/32", "fd00:1::/32", "fd00:1:2::1", "fd00:2::1" },
	};
	static const char *const bad[] = { "10.0.0.1", "10.0.0.0/33", "10.0.0.0/+8", "::/129",
					   "x/8" };
	struct cidr range;

	EACH_ROW (row, rows) {
		assert_true(cidr_parse(row->text, &range));
		assert_string_equal(cidr_format(a, range), row->first);
		assert_true(cidr_contains(range, row->inside));
		assert_false(cidr_contains(range, row->outside));
	}
	EACH_ROW (text, bad)
		assert_false(cidr_valid(*text));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(ranges_hold_addresses),
		CASE(names_follow_jujus_rules),
		CASE(tags_carry_names_both_ways),
		CASE(versions_have_an_order),
		CASE(bases_are_normalised),
		CASE(releases_newer_than_the_binary_are_learnt),
		CASE(sizes_are_mebibytes_rounded_up),
		CASE(ports_are_ranges),
		CASE(placement_survives_the_wire),
		CASE(agent_conf_reads_back),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
