/* Spaces and subnets: their commands, what follows them, and their discovery. */
#include "spaces_rig.h"

TEST(spaces_are_listed_as_juju_lists_them)
{
	add_model_with_spaces();
	expect_part(geas("add-space empty -m default").err,
		    "added space \"empty\" with no subnets");
	expect_part(geas("add-space empty").err, "with subnets 10.176.0.0/24");
	geas("move-to-space alpha 10.176.0.0/24");
	assert_string_equal(geas("add-space two 10.4.0.9/24 10.3.0.0/24").err,
			    "added space \"two\" with subnets 10.3.0.0/24, 10.4.0.0/24\n");
	assert_string_equal(geas("spaces").out, "Name   Space ID  Subnets\n"
						"alpha  0         10.176.0.0/24\n"
						"db     1         10.1.0.0/24\n"
						"web    2         10.2.0.0/24\n"
						"empty  3         \n"
						"two    4         10.3.0.0/24\n"
						"                 10.4.0.0/24\n");
	assert_string_equal(geas("spaces --short").out, "Space\nalpha\ndb\nempty\ntwo\nweb\n");
	expect_json(geas_json("subnets --space db"),
		    "{'subnets':{'10.1.0.0/24':"
		    "{'type':'ipv4','status':'in-use','space':'db','zones':null}}}");
	expect_part(geas("subnets --space empty").err, "No subnets found");

	geas("deploy ./site --bind sql=db");
	machine_reports("0", "10.0.0.2 10.1.0.2");
	expect_json(
		geas_json("show-space db"),
		"{'space':{'id':'1','name':'db','subnets':[{'cidr':'10.1.0.0/24','vlan-tag':0}]},"
		"'applications':['site'],'machine-count':1}");
	expect_json(at(geas_json("show-space alpha"), "applications"), "['site']");
	expect_json(at(geas_json("show-space web"), "machine-count"), "0");

	/* An id is never given twice, and another model has its own. */
	geas("remove-space two");
	geas("add-space two 10.3.0.0/24");
	expect_json(at(geas_json("show-space two"), "space/id"), "'5'");
	geas("add-model other system");
	expect_json(geas_json("spaces --short"), "{'spaces':['alpha']}");
}

TEST(bad_input_names_its_cause)
{
	static const struct refusal rows[] = {
		{ "add-space", "space name is required" },
		{ "add-space Db", "\"Db\" is not a valid space name" },
		{ "add-space a--b", "not a valid space name" },
		{ "add-space db", "space \"db\" already exists" },
		{ "add-space x 10.9.0.0", "\"10.9.0.0\" is not a valid CIDR" },
		{ "add-space x 10.9.0.0/24 10.9.0.0/24", "duplicate subnet" },
		{ "add-space x 10.1.0.0/16", "overlaps with \"10.1.0.0/24\"" },
		{ "add-space x 10.9.0.0/24 10.9.0.0/25", "overlaps with \"10.9.0.0/24\"" },
		{ "add-space x 10.9.0.0/24 -m default", "subnet \"10.9.0.0/24\" not found" },
		{ "rename-space alpha x", "the \"alpha\" space cannot be renamed" },
		{ "rename-space db web", "space \"web\" already exists" },
		{ "rename-space x y", "space \"x\" not found" },
		{ "remove-space alpha --force -y", "the alpha space cannot be removed" },
		{ "remove-space x", "space \"x\" not found" },
		{ "move-to-space db", "CIDRs required" },
		{ "move-to-space db 10.9.0.0/24", "error getting subnet tags for 10.9.0.0/24" },
		{ "move-to-space x 10.1.0.0/24", "space \"x\" not found" },
		{ "reload-spaces -m default", "the local cloud lists none" },
		{ "show-space x", "space \"x\" not found" },
		{ "model-config default-space=x", "space \"x\" not found" },
	};

	add_model_with_spaces();

	const char *before = geas("subnets").out;
	expect_refusals(rows);
	assert_string_equal(geas("subnets").out, before);
	expect_json(geas_json("spaces --short"), "{'spaces':['alpha','db','web']}");
}

TEST(a_space_keeps_clear_of_the_models_own_subnet)
{
	geas("add-model net system --config system-subnet=10.176.0.0/24");
	expect_part(rig_run("add-space x 10.176.0.0/25").err,
		    "overlaps with the model's system-subnet");
	expect_part(geas("add-space picked").err, "10.176.1.0/24");
	geas("add-space own 10.176.0.0/24");
}

static void use_db_everywhere(void)
{
	add_model_with_spaces();
	geas("deploy ./site --bind db --constraints spaces=db,^web");
	geas("expose site --endpoints http --to-spaces db");
	geas("expose site --endpoints admin --to-spaces web,db");
	geas("set-model-constraints spaces=^db");
	geas("model-config default-space=db");
}

TEST(everything_follows_a_new_name)
{
	use_db_everywhere();

	const char *before = rig_model();
	expect_part(geas("rename-space db zzz --dry-run").out, "space zzz");
	geas("rename-space db zzz");
	assert_null(strstr(geas("export-bundle").out, "db"));
	assert_string_equal(geas("model-constraints").out, "spaces=^zzz\n");
	assert_string_equal(geas("model-config default-space").out, "zzz\n");
	expect_needs("0", "zzz");
	geas("rename-space zzz db");
	assert_string_equal(rig_model(), before);
}

TEST(a_space_in_use_goes_only_by_force)
{
	use_db_everywhere();
	assert_string_equal(rig_run("remove-space db").err,
			    "ERROR Cannot remove space \"db\"\n\n"
			    "- \"db\" is used as a constraint on: site\n"
			    "- \"db\" is used as a model constraint: admin/net\n"
			    "- \"db\" is used as a binding on: site\n"
			    "- \"db\" has access to: site\n"
			    "- \"db\" is the model's default-space\n\n"
			    "Use --force to remove space\n\n");
	rig.input = "n\n";
	expect_part(rig_run("remove-space db --force").err, "used as a binding on: site");
	expect_json(at(bindings("site"), "sql"), "'db'");

	expect_part(rig_run("remove-space db --force -y").err, PARKED);
	machine_reports("0", "10.0.0.2 10.1.0.2");
	expect_part(geas("remove-space db --force --dry-run").out,
		    "- destroy space db\n    site, ");
	geas("remove-space db --force -y");
	expect_json(bindings("site"), "{'':'alpha','admin':'alpha','http':'alpha','sql':'alpha'}");
	expect_json(at(geas_json("constraints site"), "spaces"), "['^web']");
	expect_json(at(geas_json("show-application site"), "site/exposed-endpoints"),
		    "{'admin':{'expose-to-spaces':['web']}}");
	expect_part(geas("subnets --space alpha").out, "10.1.0.0/24");
	geas("deploy ./probe");

	/* A namesake is another space. */
	geas("add-space db 10.1.0.0/24");
	geas("bind site admin=db --force");
	geas("rollback site");
	expect_json(at(bindings("site"), "admin"), "'alpha'");

	geas("model-config default-space=db");
	expect_part(rig_run("remove-space db").err, "is the model's default-space");
}

TEST(a_subnet_does_not_leave_units_cut_off)
{
	static const struct refusal rows[] = {
		{ "move-to-space web 10.1.0.0/24",
		  "violates endpoint binding sql:db for application \"site\"\n"
		  "\tunits not connected to the space: site/0" },
		{ "add-space x 10.1.0.0/24", "violates endpoint binding sql:db" },
		{ "move-to-space db 10.2.0.0/24",
		  "violates space constraints for application \"probe\": web" },
		{ "move-to-space x 10.2.0.0/24", "not found" },
	};

	add_model_with_spaces();
	geas("deploy ./site --bind sql=db");
	geas("deploy ./probe --constraints spaces=web");
	expect_part(rig_run("move-to-space web 10.1.0.0/24").err, PARKED);
	expect_part(rig_run("move-to-space web 10.1.0.0/24 --force").err, PARKED);
	machine_reports("0", "10.0.0.2 10.1.0.2");
	machine_reports("1", "10.0.0.3 10.2.0.3");
	expect_refusals(rows);

	assert_string_equal(geas("move-to-space web 10.1.0.0/24 --force").out,
			    "Subnet 10.1.0.0/24 moved from db to web\n");
	expect_part(rig_run("add-unit site --to 0").err,
		    "machine 0 has no address in space \"db\"");

	/* The unit is outside db already, so another move costs it nothing. */
	geas("add-space x 10.1.0.0/24");
}

/* Discovery */

static void add_model_on_maas(void)
{
	put_file("cloud.yaml", "clouds: {metal: {type: maas, auth-types: [oauth1],"
			       " endpoint: 'http://127.0.0.1:1/MAAS'}}");
	put_file("key.yaml",
		 "credentials: {metal: {key: {auth-type: oauth1, maas-oauth: 'a:b:c'}}}");
	geas("add-cloud metal -f cloud.yaml --controller local");
	geas("add-credential metal -f key.yaml --controller local");
	geas("add-model metal metal");
}

static struct subnet on_maas[] = {
	{ "10.1.0.0/24", "1", .space = "Public API", .provider_space_id = "7", .vlan_tag = 5 },
	{ "10.2.0.0/24", "2", .space = "public-api!", .provider_space_id = "8" },
	{ "10.3.0.0/24", "3", .space = "alpha", .provider_space_id = "9" },
	{ "fd00::/64", "4" },
};

TEST(a_command_cannot_outrun_discovery)
{
	add_model_on_maas();
	STRINGS_EACH (line, STRINGS_OF("spaces", "subnets", "show-space alpha",
				       "deploy ./probe --bind public-api",
				       "add-machine --constraints spaces=public-api",
				       "model-config default-space=public-api"))
		expect_part(rig_run(line).err, PARKED);
	expect_part(geas("why").out, "are being listed");
	geas("deploy ./probe-sub");

	answer_listing(on_maas, COUNT_OF(on_maas), NULL);
	expect_json(geas_json("spaces --short"),
		    "{'spaces':['alpha','public-api','public-api-2','alpha-2']}");
	expect_part(geas("subnets --space alpha").out, "fd00::/64");
	geas("wait");
	assert_null(rig.listing);
	expect_part(rig_run("add-space x").err, "modifying provider-sourced spaces not supported");
}

TEST(a_reload_follows_the_cloud)
{
	struct subnet later[] = {
		{ "10.1.0.0/24", "1", .space = "renamed", .provider_space_id = "7" },
		{ "fd00::/64", "4", .space = "renamed", .provider_space_id = "7" },
	};

	add_model_on_maas();
	answer_listing(on_maas, COUNT_OF(on_maas), NULL);
	geas("deploy ./probe-sub --bind in=public-api-2");

	expect_part(rig_run("reload-spaces").err, PARKED);
	answer_listing(later, COUNT_OF(later), NULL);
	assert_string_equal(geas("spaces").out, "Name          Space ID  Subnets\n"
						"alpha         0         \n"
						"public-api    1         10.1.0.0/24\n"
						"                        fd00::/64\n"
						"public-api-2  2         \n");
	expect_part(rig_run("deploy ./probe --bind public-api-2").err,
		    "space \"public-api-2\" has no subnets");
}

TEST(a_listing_that_fails_says_why)
{
	add_model_on_maas();
	answer_listing(NULL, 0, "no route");
	expect_part(rig_run("spaces").err, "cloud \"metal\" has not listed its subnets: no route");
	expect_part(geas("why").out, "no route");
	geas("deploy ./probe-sub");

	/* The answer to a question that came before the reload does not stand for it. */
	rig_run("reload-spaces");
	rig_run("reload-spaces");
	answer_listing(NULL, 0, NULL);
	expect_part(rig_run("spaces").err, PARKED);
	answer_listing(on_maas, 1, NULL);

	rig_run("reload-spaces");
	answer_listing(NULL, 0, "no route");
	expect_json(geas_json("spaces --short"), "{'spaces':['alpha','public-api']}");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		RIG_CASE(spaces_are_listed_as_juju_lists_them),
		RIG_CASE(bad_input_names_its_cause),
		RIG_CASE(a_space_keeps_clear_of_the_models_own_subnet),
		RIG_CASE(everything_follows_a_new_name),
		RIG_CASE(a_space_in_use_goes_only_by_force),
		RIG_CASE(a_subnet_does_not_leave_units_cut_off),
		RIG_CASE(a_command_cannot_outrun_discovery),
		RIG_CASE(a_reload_follows_the_cloud),
		RIG_CASE(a_listing_that_fails_says_why),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
