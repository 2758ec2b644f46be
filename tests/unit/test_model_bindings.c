/* Bindings, the spaces constraint, and the machines that they need. */
#include "spaces_rig.h"
#include "spec/bundle/bundle.h"

TEST(a_new_machine_is_asked_for_its_spaces)
{
	add_model_with_spaces();
	geas("deploy ./site --bind sql=db --constraints spaces=web");
	expect_json(bindings("site"), "{'':'alpha','admin':'alpha','http':'alpha','sql':'db'}");
	expect_json(at(geas_json("status"), "applications/site/endpoint-bindings/sql"), "'db'");
	expect_needs("0", "db web");

	geas("model-config default-space=web");
	geas("deploy ./probe --to lxd");
	expect_json(bindings("probe"), "{'':'web','in':'web','out':'web','peers':'web'}");
	expect_needs("1", "web");
	expect_needs("1/lxd/0", "web");

	geas("deploy ./probe plain --bind alpha");
	expect_needs("2", "");
}

TEST(a_clean_machine_is_chosen_by_what_was_asked_for)
{
	add_model_with_spaces();
	geas("add-machine");
	geas("add-machine --constraints spaces=db,web");
	machine_reports("0", "10.1.0.2");
	geas("deploy ./site --bind db -n 2");
	expect_json(
		at(json_object_get(at(geas_json("status"), "applications/site/units"), "site/0"),
		   "machine"),
		"'1'");
	expect_needs("2", "db");
}

TEST(a_binding_that_cannot_be_met_is_refused)
{
	static const struct refusal rows[] = {
		{ "deploy ./probe x --bind nowhere", "space \"nowhere\" not found" },
		{ "deploy ./probe x --bind nope=db", "unknown endpoint \"nope\"" },
		{ "deploy ./probe x --bind empty", "space \"empty\" has no subnets" },
		{ "deploy ./probe x --bind db --constraints spaces=^db",
		  "\"^db\" conflicts with a binding to space \"db\"" },
		{ "deploy ./probe x --bind web --to 0",
		  "machine 0 has no address in space \"web\"" },
		{ "deploy ./probe x --bind web --to lxd:0",
		  "machine 0 has no address in space \"web\"" },
		{ "add-machine lxd:0 --constraints spaces=web", "no address in space \"web\"" },
		{ "add-machine --constraints spaces=^nowhere", "space \"nowhere\" not found" },
		{ "add-unit site --to 1", "machine 1 has no address in space \"db\"" },
		{ "set-constraints site spaces=^db", "conflicts with a binding" },
		{ "integrate site probe-sub",
		  "\"probe-sub\" is bound to space \"web\": machine 0" },
		{ "bind site web", "changing default space to \"web\" is not feasible" },
		{ "bind site admin=web",
		  "binding endpoint \"admin\" to space \"web\" is not feasible" },
		{ "refresh site --path ./site --bind http=web", "not feasible" },
		{ "bind site nope=db", "endpoint \"nope\" not found" },
		{ "bind site nowhere", "space \"nowhere\" not found" },
		{ "bind site", "no bindings specified" },
	};

	add_model_with_spaces();
	geas("add-space empty 10.3.0.0/24");
	geas("move-to-space alpha 10.3.0.0/24");
	geas("deploy ./site --bind sql=db");
	geas("deploy ./probe-sub --bind web");
	geas("add-machine");
	machine_reports("0", "10.0.0.2 10.1.0.2");
	machine_reports("1", "10.0.0.3");
	expect_refusals(rows);
}

TEST(a_machine_that_has_not_reported_is_waited_for)
{
	add_model_with_spaces();
	geas("deploy ./site --bind sql=db");
	geas("deploy ./probe --bind db --to 0");
	geas("bind site admin=db");
	STRINGS_EACH (line, STRINGS_OF("deploy ./probe x --bind web --to 0", "bind site http=web"))
		expect_part(rig_run(line).err, PARKED);
	expect_needs("0", "db");

	machine_reports("0", "10.2.0.2 10.1.0.2");
	geas("deploy ./probe x --bind web --to lxd:0");
	expect_needs("0/lxd/0", "web");
	expect_needs("0", "db");
}

TEST(a_subordinate_brings_its_spaces)
{
	add_model_with_spaces();
	geas("deploy ./site --bind sql=db");
	geas("remove-unit site/0 --no-prompt");
	geas("deploy ./probe-sub --bind web");
	geas("integrate site probe-sub");
	geas("add-unit site");
	expect_needs("1", "db web");
}

TEST(bindings_change_and_roll_back)
{
	add_model_with_spaces();
	geas("deploy ./site --bind sql=db --constraints spaces=web");

	const char *first = json_text(a, bindings("site"));
	expect_part(geas("bind site web --dry-run").out, "default space: alpha -> web");
	assert_string_equal(geas("bind site web admin=alpha").err,
			    "moving endpoint \"http\" from space \"alpha\" to \"web\"\n"
			    "no change to endpoint in space \"alpha\": admin\n"
			    "no change to endpoint in space \"db\": sql\n");
	expect_json(bindings("site"), "{'':'web','admin':'alpha','http':'web','sql':'db'}");
	geas("bind site web");
	assert_int_equal(json_array_size(at(geas_json("history site"), "revisions")), 2);
	expect_part(geas("history site").out, "bindings");
	expect_part(geas("audit-log").out, "MergeBindings");

	put_charm("site", "provides: {http: http, logs: logs, stats: stats}");
	geas("refresh site --path ./site --bind stats=db");
	expect_json(bindings("site"), "{'':'web','http':'web','logs':'web','stats':'db'}");

	geas("rollback site 1");
	assert_string_equal(json_text(a, bindings("site")), first);
}

#define BUNDLE                                                      \
	"machines: {0: , 1: }\n"                                    \
	"applications:\n"                                           \
	"  site: {charm: ./site, num_units: 1, to: ['lxd:0']}\n"    \
	"  probe: {charm: ./probe, num_units: 2, to: ['0', '1']}\n" \
	"  logs: {charm: ./probe-sub}\n"                            \
	"relations: [[logs:host, probe:juju-info]]\n"

TEST(a_bundle_gives_its_machines_their_spaces)
{
	add_model_with_spaces();
	put_file("bundle.yaml", BUNDLE);
	put_file("spaces.yaml", "variables: {space: &space db}\n"
				"applications:\n"
				"  site: {bindings: {'': *space, admin: alpha}}\n"
				"  logs: {bindings: {'': web}}\n");
	geas("deploy ./bundle.yaml --overlay spaces.yaml");
	expect_needs("0/lxd/0", "db");
	expect_needs("0", "db web");
	expect_needs("1", "web");
	expect_json(bindings("site"), "{'':'db','admin':'alpha','http':'db','sql':'db'}");
	assert_string_equal(geas("diff-bundle ./bundle.yaml --overlay spaces.yaml").out, "{}\n");

	const char *exported = geas("export-bundle").out;
	expect_part(exported,
		    "    bindings:\n      \"\": db\n      admin: alpha\n      http: db\n");
	put_file("exported.yaml", exported);
	assert_string_equal(geas("diff-bundle ./exported.yaml").out, "{}\n");

	geas("bind site sql=alpha");
	expect_part(geas("diff-bundle ./exported.yaml").out,
		    "    bindings:\n      sql:\n        bundle: db\n        model: alpha\n");
	geas("deploy ./bundle.yaml");
	expect_json(at(bindings("site"), "sql"), "'alpha'");
	geas("deploy ./bundle.yaml --overlay spaces.yaml");
	assert_string_equal(geas("export-bundle").out, exported);

	geas("add-model bare system");
	expect_part(rig_run("deploy ./bundle.yaml --overlay spaces.yaml").err, "not found");
	expect_json(at(geas_json("status"), "applications"), "{}");
}

TEST(an_export_keeps_alpha_under_another_default)
{
	add_model_with_spaces();
	geas("model-config default-space=db");
	geas("deploy ./site --bind alpha");
	put_file("exported.yaml", geas("export-bundle").out);
	geas("apply ./exported.yaml --prune --dry-run --exit-code");
}

TEST(a_client_that_takes_steps_asks_for_the_spaces)
{
	static const char text[] =
		"machines: {0: {constraints: spaces=^dmz}}\n"
		"applications:\n"
		"  a: {charm: a, num_units: 1, to: ['lxd:0'], bindings: {x: db}}\n"
		"  b: {charm: b, num_units: 1, to: ['0'], bindings: {'': web}}\n";
	json_t *asked = json_keep(a, json_array());
	struct bundle bundle;

	expect_ok(bundle_parse(a, text, &bundle, e));
	JSON_EACH (step, bundle_changes(a, bundle.value))
		if (str_eq(json_get_text(step, "method"), "addMachines"))
			json_array_append(asked, at(step, "args/constraints"));
	expect_json(asked, "['spaces=^dmz,db,web','spaces=db']");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		RIG_CASE(a_new_machine_is_asked_for_its_spaces),
		RIG_CASE(a_clean_machine_is_chosen_by_what_was_asked_for),
		RIG_CASE(a_binding_that_cannot_be_met_is_refused),
		RIG_CASE(a_machine_that_has_not_reported_is_waited_for),
		RIG_CASE(a_subordinate_brings_its_spaces),
		RIG_CASE(bindings_change_and_roll_back),
		RIG_CASE(a_bundle_gives_its_machines_their_spaces),
		RIG_CASE(an_export_keeps_alpha_under_another_default),
		CASE(a_client_that_takes_steps_asks_for_the_spaces),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
