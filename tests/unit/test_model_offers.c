/* Offers and saas: what the commands print, refuse and change, and who may see what. */
#include "model_rig.h"
#include "spec/offer_url.h"

#define FAR_UUID "0badcafe-0000-4000-8000-00000000000"

/* The model `data` offers pg:out as `db`. The current model, `default`, has `web`. */
static void offer_db(void)
{
	geas("add-model data --no-switch");
	geas("deploy -m data ./probe pg");
	geas("offer data.pg:out db");
	geas("deploy ./probe web");
}

static void become(const char *user)
{
	put_file("data/accounts.yaml",
		 arena_printf(a, "controllers: {local: {user: %s, password: " RIG_PASSWORD "}}",
			      user));
}

/* She may write in `default`. */
static void add_ana(void)
{
	struct rpc_client *api = rig_log_in(NULL, "admin", RIG_PASSWORD);

	expect_ok(rig_call(api, "UserManager.AddUser",
			   "{'users':[{'username':'ana','password':'" RIG_PASSWORD "'}]}"));
	rpc_client_close(api);
	geas("grant ana write default");
}

static void expect_failure(const char *line, const char *cause)
{
	struct outcome outcome = rig_run(line);

	assert_int_not_equal(outcome.status, 0);
	expect_part(outcome.err, cause);
}

static const char *connection_status(void)
{
	return json_string_value(
		at(geas_json("offers -m data"), "db/connections/0/status/current"));
}

TEST(urls_are_taken_apart)
{
	static const struct {
		const char *text, *parts;
	} rows[] = {
		{ "m.o", "- - m o -" },        { "m.o:remote-write", "- - m o remote-write" },
		{ "c:m.o", "c - m o -" },      { "eu.1:a.b@x.org/m.o:e", "eu.1 a.b@x.org m o e" },
		{ "/ana/m.o", "- ana m o -" }, { "c:", "c - - - -" },
		{ "c:ana/m", "c ana m - -" },
	};
	struct offer_url u;

	EACH_ROW (row, rows) {
		expect_ok(offer_url_parse_partial(a, row->text, &u, e));
		assert_string_equal(arena_printf(a, "%s %s %s %s %s", u.controller ?: "-",
						 u.owner ?: "-", u.model ?: "-", u.offer ?: "-",
						 u.endpoint ?: "-"),
				    row->parts);
	}
	expect_refused(offer_url_parse(a, "m", &u, e), "missing application");
	expect_refused(offer_url_parse(a, ".o", &u, e), "missing model");
	expect_refused(offer_url_parse(a, "a/b/m.o", &u, e), "invalid form");
	expect_refused(offer_url_parse(a, ":m.o", &u, e), "invalid form");
	expect_refused(offer_url_parse(a, "m.o.p", &u, e), "\"o.p\" not valid");
}

TEST(an_offer_is_listed_as_in_juju)
{
	offer_db();
	assert_string_equal(
		geas("offer data.pg:out,in both").err,
		"Application \"pg\" endpoints [out, in] available at \"admin/data.both\"\n");
	assert_string_equal(geas("consume data.db far").err, "Added admin/data.db as far\n");
	geas("integrate web far --via 192.0.2.0/24");

	assert_string_equal(
		geas("offers -m data").out,
		"Offer  User   Relation ID  Status   Endpoint  Interface  Role      Ingress subnets\n"
		"both   -                                                           \n"
		"db     admin  1            joining  out       probe      provider  192.0.2.0/24\n");
	assert_string_equal(geas("find-offers").out,
			    "Store  URL              Access  Interfaces\n"
			    "local  admin/data.both  admin   probe:in, probe:out\n"
			    "local  admin/data.db    admin   probe:out\n");
	assert_string_equal(
		geas("show-offer -m data both").out,
		"Store  URL              Access  Description  Endpoint  Interface  Role\n"
		"local  admin/data.both  admin   d            in        probe      requirer\n"
		"                                             out       probe      provider\n");
	expect_json(geas_json("show-offer data.db"),
		    "{'local:admin/data.db':{'description':'d','access':'admin',"
		    "'endpoints':{'out':{'interface':'probe','role':'provider'}},"
		    "'users':{'admin':{'display-name':'admin','access':'admin'},"
		    "'everyone@external':{'access':'read'}}}}");

	static const struct {
		const char *line, *names;
	} searches[] = {
		{ "offers -m data both", "both" },
		{ "offers -m data --active-only", "db" },
		{ "offers -m data --connected-user admin", "db" },
		{ "offers -m data --allowed-consumer nobody", "" },
		{ "offers -m data --application pg --interface probe", "both db" },
		{ "offers -m data --interface http", "" },
		{ "find-offers --offer ot", "local:admin/data.both" },
		{ "find-offers local:data.db", "local:admin/data.db" },
	};
	EACH_ROW (search, searches)
		expect_strings(json_sorted_keys(a, geas_json(search->line)), search->names);
}

TEST(status_shows_saas_and_offers_but_no_consumer)
{
	offer_db();
	geas("integrate web:in data.db");

	json_t *status = geas_json("status");
	expect_strings(json_sorted_keys(a, at(status, "applications")), "web");
	expect_json(at(status, "application-endpoints/db/relations"), "{'out':['web']}");
	expect_json(at(status, "application-endpoints/db/url"), "'local:admin/data.db'");
	expect_part(geas("status").out, "SAAS  Status   Store  URL\n"
					"db    waiting  local  admin/data.db\n");
	expect_part(geas("status --format summary").out, "# Remote:  (1)");
	expect_part(geas("status --format dot").out, "a0 -> a1");
	expect_part(geas("status db --relations").out, "db:out");
	expect_part(geas("show-status-log --type saas db").out, "waiting");

	expect_part(geas("status -m data").out,
		    "Offer  Application  Charm  Rev  Connected  Endpoint  Interface  Role\n"
		    "db     pg           probe  0    0/1        out       probe      provider\n");
	STRINGS_EACH (line, STRINGS_OF("status -m data --relations", "status -m data --format json",
				       "export-bundle -m data", "show-space -m data alpha"))
		assert_null(strstr(geas(line).out, "remote-"));

	geas("suspend-relation -m data 1 --message test");
	expect_part(geas("status --relations").out, "regular  suspended  test\n");
	geas("resume-relation -m data 1");
	assert_string_equal(connection_status(), "joining");
}

TEST(a_refused_command_changes_nothing)
{
	static const struct refusal rows[] = {
		{ "offer web", "endpoints must conform to format" },
		{ "offer web:", "specify endpoints for web" },
		{ "offer nope:out", "application \"nope\" not found" },
		{ "offer web:nope", "cannot add application offer \"web\"" },
		{ "offer web:out Bad", "offer name \"Bad\" not valid" },
		{ "consume data.nope", "application offer \"admin/data.nope\" not found" },
		{ "consume nope.db", "model \"admin/nope\" not found" },
		{ "consume far:data.db", "far" },
		{ "consume data.db:out", "shouldn't include endpoint" },
		{ "consume data.db web", "local application with same name already exists" },
		{ "integrate web:out data.db", "no relations found" },
		{ "integrate web data.db --via 0.0.0.0/0", "CIDR \"0.0.0.0/0\" not allowed" },
		{ "integrate web data.db --via nonsense", "invalid CIDR address" },
		{ "integrate data.db data.db", "more than one remote endpoint" },
		{ "remove-saas web", "saas application \"web\" not found" },
		{ "remove-offer data.db:out", "name only the offer" },
		{ "suspend-relation 0", "not associated with an offer" },
		{ "suspend-relation x", "relation ID \"x\" not valid" },
		{ "grant ana write data.db", "\"write\" offer access not valid" },
		{ "grant ana read data.db data", "but not both" },
		{ "grant ana read data.db", "user \"ana\" not found" },
		{ "find-offers --interface http", "no matching application offers found" },
		{ "find-offers --offer (", "offer name \"(\"" },
		{ "set-firewall-rule web --allowlist 10.0.0.0/8", "\"web\" not supported" },
		{ "set-firewall-rule ssh --allowlist 10.0.0.0", "10.0.0.0 not valid" },
	};

	offer_db();
	expect_refusals(rows);
	geas("integrate web data.db");
	expect_refusal("remove-offer data.db", "offer has 1 relation");
	expect_refusal("remove-offer data.db --force", "offer removal: aborted");
	expect_refusal("offer data.pg:in db", "which has active consumers");
}

TEST(a_terminated_saas_gives_way_to_a_new_offer)
{
	offer_db();
	geas("integrate web data.db");
	geas("remove-offer data.db --force -y");
	expect_part(geas("status").out, "db    terminated");
	expect_part(geas("remove-offer data.db").err, "there is no offer \"data.db\"");
	expect_refusal("integrate web db", "terminated");

	geas("offer data.pg:out db");
	geas("integrate web data.db");
	assert_string_equal(connection_status(), "joining");
}

TEST(a_user_sees_and_does_only_what_was_granted)
{
	offer_db();
	add_ana();
	geas("grant ana write data");
	geas("integrate web data.db");

	become("ana");
	expect_failure("find-offers", "no matching application offers");
	expect_failure("show-offer admin/data.db", "not found");
	expect_failure("offers -m admin/data", "permission denied");
	expect_failure("offer admin/data.pg:in", "permission denied");
	expect_failure("remove-offer admin/data.db --force -y", "permission denied");
	assert_null(at(geas_json("status -m admin/data"), "offers"));
	assert_null(strstr(geas("export-bundle -m admin/data").out, "offers"));

	become("admin");
	geas("grant ana read data.db");
	become("ana");
	expect_json(
		json_object_get(json_object_get(geas_json("find-offers"), "local:admin/data.db"),
				"users"),
		"{'ana':{'access':'read'}}");
	expect_failure("consume admin/data.db mine", "permission denied");
	expect_failure("grant ana consume admin/data.db", "permission denied");
	assert_null(strstr(geas("export-bundle -m admin/data").out, "acl"));

	struct rpc_client *api = rig_log_in(NULL, "ana", RIG_PASSWORD);
	json_t *found =
		rig_call(api, "ApplicationOffers.FindApplicationOffers", "{'Filters':[{}]}");
	expect_json(at(found, "results/0/application-name"), "''");
	assert_null(at(found, "results/0/connections"));
	expect_json(rig_call(api, "ApplicationOffers.FindApplicationOffers",
			     "{'Filters':[{'connected-users':['user-admin']}]}"),
		    "{'results':null}");
	expect_refused(
		rig_call(api, "ApplicationOffers.GetConsumeDetails",
			 "{'offer-urls':{'offer-urls':['admin/data.db']},'user-tag':'user-admin'}"),
		"permission denied");
	rpc_client_close(api);
}

static const char *consume_as(const char *user, const json_t *item)
{
	struct rpc_client *api = rig_log_in("default", user, RIG_PASSWORD);
	struct rpc_request request = { "Application", .method = "Consume",
				       .params = json_keep(a, json_pack("{s:[O]}", "args", item)) };
	json_t *result = at(rpc_client_call(api, a, &request, e), "results/0");

	rpc_client_close(api);
	assert_non_null(result);
	return json_get_or(at(result, "error"), "message", "");
}

TEST(a_macaroon_lends_its_users_access)
{
	offer_db();
	add_ana();

	struct rpc_client *api = rig_log_in(NULL, "admin", RIG_PASSWORD);
	json_t *details = at(rig_call(api, "ApplicationOffers.GetConsumeDetails",
				      "{'offer-urls':{'offer-urls':['data.db']}}"),
			     "results/0");
	json_t *item = at(details, "offer");
	rpc_client_close(api);

	assert_string_equal(consume_as("ana", item), "permission denied");
	json_object_set(item, "macaroon", json("{'i':'made up','s64':'AAAA'}"));
	assert_string_equal(consume_as("ana", item), "permission denied");
	json_object_set(item, "macaroon", at(details, "macaroon"));
	assert_string_equal(consume_as("ana", item), "");
	geas("integrate web db");
	expect_json(at(geas_json("offers -m data"), "db/connections/0/username"), "'admin'");
}

TEST(a_saas_keeps_its_user_while_it_has_relations)
{
	offer_db();
	add_ana();
	geas("offer data.pg:in,out db");
	geas("grant ana consume data.db");
	become("ana");
	geas("integrate web:in admin/data.db");
	become("admin");
	geas("integrate web:out data.db");
	expect_json(at(geas_json("offers -m data"), "db/connections/1/username"), "'ana'");

	geas("revoke ana consume data.db");
	geas("remove-relation web:out db");
	expect_failure("integrate web:out data.db", "consume it as another user");
	geas("remove-relation web:in db");
	geas("integrate web:out data.db");
	expect_part(geas("offers -m data").out, "admin");
}

TEST(consuming_again_drops_what_is_no_longer_offered)
{
	offer_db();
	geas("offer data.pg:in,out db");
	geas("consume data.db");
	geas("offer data.pg:in db");
	geas("integrate web data.db");
	expect_strings(
		json_sorted_keys(a, at(geas_json("status"), "application-endpoints/db/endpoints")),
		"in");
}

static json_t *far_offer(const char *key, const char *value)
{
	json_t *item = json(
		"{'source-model-tag':'model-" FAR_UUID "1','offer-uuid':'" FAR_UUID "2',"
		"'offer-url':'far:ops/cos.loki','offer-name':'loki','macaroon':{'i':'the-bearer'},"
		"'endpoints':[{'name':'logs','role':'provider','interface':'probe'}],"
		"'external-controller':{'controller-tag':'controller-" FAR_UUID "3',"
		"'addrs':['127.0.0.1:1'],'ca-cert':'theirs'}}");
	json_t *holder = at(item, "external-controller");

	if (key)
		json_object_set(json_object_get(holder, key) ? holder : item, key, json(value));
	return item;
}

TEST(another_controllers_offer_is_checked)
{
	static const struct {
		const char *key, *value, *cause;
	} rows[] = {
		{ "macaroon", "null", "needs a macaroon" },
		{ "addrs", "[]", "1 to 100 addresses" },
		{ "addrs", "['no port']", "the offer's controller" },
		{ "offer-uuid", "'x'", "offer UUID \"x\" not valid" },
		{ "offer-url", "'x'", "missing application" },
		{ "source-model-tag", "'x'", "not a valid tag" },
		{ "endpoints", "[{'name':'logs','role':'peer','interface':'i'}]", "neither" },
		{ "endpoints", "[7]", "not valid" },
	};

	geas("deploy ./probe web");
	EACH_ROW (row, rows)
		expect_part(consume_as("admin", far_offer(row->key, row->value)), row->cause);
	assert_null(at(geas_json("status"), "application-endpoints"));

	assert_string_equal(consume_as("admin", far_offer(NULL, NULL)), "");
	const char *audit = geas("audit-log").out;
	expect_part(audit, "create saas loki (url)");
	assert_string_equal(consume_as("admin", far_offer(NULL, NULL)), "");
	assert_string_equal(geas("audit-log").out, audit);

	geas("integrate web loki");
	expect_part(consume_as("admin", far_offer("ca-cert", "'mine'")),
		    "from a different offer already exists");
	expect_part(consume_as("admin", far_offer("endpoints", "[{'name':'logs','role':'provider',"
							       "'interface':'other'}]")),
		    "conflicting endpoint logs");
}

TEST(a_preview_shows_only_the_callers_half)
{
	offer_db();
	assert_string_equal(geas("integrate web data.db --dry-run").out,
			    "+ create saas db\n"
			    "    url: local:admin/data.db\n"
			    "+ create relation web:in db:out\n");
	assert_null(at(geas_json("status"), "application-endpoints"));
	geas("integrate web data.db");
	assert_string_equal(geas("consume data.db --dry-run").out, "Nothing would change.\n");
	assert_string_equal(geas("remove-saas db --dry-run").out,
			    "- destroy saas db\n- destroy relation web:in db:out\n");
	STRINGS_EACH (line, STRINGS_OF("suspend-relation -m data 1 --dry-run",
				       "remove-offer data.db --force --dry-run")) {
		expect_part(geas(line).out, " pg:out\n");
		assert_null(strstr(geas(line).out, "web"));
	}
}

TEST(a_block_guards_its_own_model_and_never_keeps_access)
{
	offer_db();
	add_ana();
	geas("grant ana consume data.db");
	geas("disable-command -m data all");
	become("ana");
	geas("integrate web admin/data.db");
	become("admin");
	expect_refusal("offer data.pg:in", "blocked");
	expect_refusal("suspend-relation -m data 1", "blocked");

	geas("disable-command all");
	geas("revoke ana consume data.db");
	assert_string_equal(connection_status(), "suspended");
	expect_refusal("remove-saas db", "blocked");

	geas("enable-command -m data all");
	expect_refusal("resume-relation -m data 1", "does not have consume permission");
	geas("disable-command -m data remove-object");
	geas("offer data.pg:in");
	expect_refusal("remove-offer data.pg", "blocked");
	geas("enable-command -m data remove-object");
	geas("remove-offer data.db --force -y");
}

TEST(the_firewall_rule_limits_where_consumers_come_from)
{
	offer_db();
	geas("integrate web data.db --via 192.0.2.0/24");
	assert_string_equal(
		geas("set-firewall-rule -m data juju-application-offer --allowlist 10.0.0.0/8").err,
		"");
	assert_string_equal(geas("firewall-rules -m data").out,
			    "Service                 Allowlist subnets\n"
			    "juju-application-offer  10.0.0.0/8\n"
			    "ssh                     0.0.0.0/0,::/0\n");
	assert_string_equal(connection_status(), "error");
}

/* Those of one kind, in the next reply of the first watcher. */
static json_t *deltas_of(struct rpc_client *api, const char *kind)
{
	struct rpc_request next = { "AllWatcher", .method = "Next", .id = "1" };
	json_t *found = json_keep(a, json_array());

	JSON_EACH (delta, at(rpc_client_call(api, a, &next, e), "deltas"))
		if (str_eq(json_string_value(json_array_get(delta, 0)), kind))
			json_array_append(found, delta);
	return found;
}

TEST(a_watcher_follows_a_saas_whose_offer_is_in_another_model)
{
	offer_db();
	geas("consume data.db");

	struct rpc_client *api = rig_log_in("default", "admin", RIG_PASSWORD);
	expect_ok(rig_call(api, "Client.WatchAll", "{}"));
	expect_json(at(deltas_of(api, "remoteApplication"), "0/2/offer-url"),
		    "'local:admin/data.db'");
	geas("remove-offer data.db");
	expect_json(at(deltas_of(api, "remoteApplication"), "0/2/status/current"), "'terminated'");
	geas("remove-saas db");
	expect_json(at(deltas_of(api, "remoteApplication"), "0/1"), "'remove'");

	geas("offer web:out");
	expect_json(at(deltas_of(api, "applicationOffer"), "0/2/total-connected-count"), "0");
	geas("integrate -m data pg:in default.web");
	expect_json(at(deltas_of(api, "applicationOffer"), "0/2/total-connected-count"), "1");
	rpc_client_close(api);
}

TEST(a_saas_without_access_hides_its_offers_status)
{
	offer_db();
	add_ana();
	geas("grant ana consume data.db");
	become("ana");
	geas("consume admin/data.db");
	become("admin");

	struct rpc_client *api = rig_log_in("default", "admin", RIG_PASSWORD);
	expect_ok(rig_call(api, "Client.WatchAll", "{}"));
	expect_json(at(deltas_of(api, "remoteApplication"), "0/2/status/current"), "'waiting'");
	geas("revoke ana consume data.db");
	expect_json(at(deltas_of(api, "remoteApplication"), "0/2/status/current"), "'error'");
	expect_part(geas("status --format yaml").out, "may no longer consume");
	rpc_client_close(api);
}

TEST(a_watcher_hides_offers_from_all_but_admins)
{
	offer_db();
	add_ana();
	geas("offer web:out");

	struct rpc_client *api = rig_log_in("default", "ana", RIG_PASSWORD);
	expect_ok(rig_call(api, "Client.WatchAll", "{}"));
	expect_json(deltas_of(api, "applicationOffer"), "[]");
	rpc_client_close(api);
}

#define SITE                                                    \
	"saas: {far: {url: data.db}}\n"                         \
	"applications: {web: {charm: ./probe, num_units: 1}}\n" \
	"relations: [[web:in, far:out]]\n"
#define OFFERS(acl) \
	"--- \napplications: {web: {offers: {shop: {endpoints: [out], acl: " acl "}}}}\n"

TEST(a_bundle_consumes_offers_and_exports_them_again)
{
	offer_db();
	add_ana();
	put_file("site.yaml", SITE OFFERS("{ana: consume}"));
	assert_string_equal(geas("deploy ./site.yaml").out,
			    "Executing changes:\n"
			    "- consume offer far at data.db\n"
			    "- create offer shop using web:out\n"
			    "- grant user ana consume access to offer shop\n"
			    "- add relation web:in - far:out\n");
	geas("integrate -m data pg:in default.shop");
	geas("apply ./site.yaml --prune --dry-run --exit-code");

	const char *exported = geas("export-bundle").out;
	expect_part(exported, "saas:\n  far:\n    url: local:admin/data.db\napplications:\n");
	expect_part(exported, "relations:\n- - web:in\n  - far:out\n--- # overlay.yaml\n"
			      "applications:\n  web:\n    offers:\n      shop:\n"
			      "        endpoints:\n        - out\n"
			      "        acl:\n          admin: admin\n          ana: consume\n");
	put_file("exported.yaml", exported);
	assert_string_equal(geas("diff-bundle ./exported.yaml").out, "{}\n");
	geas("add-model copy");
	geas("deploy ./exported.yaml");
	assert_string_equal(geas("export-bundle").out, exported);
}

TEST(a_bundle_is_applied_whole_or_not_at_all)
{
	offer_db();
	add_ana();
	put_file("site.yaml", SITE OFFERS("{bob: read}"));
	expect_refusal("deploy ./site.yaml", "user \"bob\" not found");
	put_file("site.yaml", "saas: {far: {url: data.nope}}\napplications: {x: {charm: ./probe}}");
	expect_refusal("deploy ./site.yaml", "saas \"far\": application offer");

	put_file("site.yaml", SITE OFFERS("{}"));
	geas("grant ana consume data.db");
	geas("consume data.db far");
	become("ana");
	expect_refusal("deploy ./site.yaml", "only a model's admin may change its offers");
	become("admin");
	geas("deploy ./site.yaml");
	become("ana");
	expect_part(geas("deploy ./site.yaml").err, "No changes to apply.");
}

TEST(pruning_removes_saas_offers_and_grants_but_no_consumer)
{
	offer_db();
	add_ana();
	put_file("site.yaml", SITE OFFERS("{ana: consume}"));
	geas("deploy ./site.yaml");
	geas("integrate -m data pg:in default.shop");

	put_file("less.yaml", "applications: {web: {charm: ./probe, num_units: 1}}\n");
	json_t *diff = geas_json("diff-bundle ./less.yaml");
	expect_json(at(diff, "saas"), "{'far':{'missing':'bundle'}}");
	expect_json(at(diff, "applications/web/offers"), "{'shop':{'missing':'bundle'}}");
	expect_refusal("apply ./less.yaml --prune -y", "offer has 1 relation");

	put_file("less.yaml",
		 "applications: {web: {charm: ./probe, num_units: 1}}\n" OFFERS("{ana: read}"));
	expect_json(at(geas_json("diff-bundle ./less.yaml"), "applications/web/offers"),
		    "{'shop':{'acl':{'ana':{'bundle':'read','model':'consume'}}}}");
	geas("apply ./less.yaml --prune -y");
	assert_null(at(geas_json("status"), "application-endpoints"));
	expect_json(at(geas_json("offers"), "shop/users/ana/access"), "'read'");
	expect_json(at(geas_json("offers"), "shop/connections/0/status/current"), "'joining'");
}

TEST(an_offer_whose_endpoint_a_refresh_took_is_not_exported)
{
	geas("deploy ./probe web");
	geas("offer web:out");
	put_charm("probe", "requires: {in: probe}\npeers: {peers: peers}");
	geas("refresh web --path ./probe");
	expect_part(geas("status").out, "0/0");
	put_file("exported.yaml", geas("export-bundle").out);
	assert_string_equal(geas("diff-bundle ./exported.yaml").out, "{}\n");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(urls_are_taken_apart),
		RIG_CASE(an_offer_is_listed_as_in_juju),
		RIG_CASE(status_shows_saas_and_offers_but_no_consumer),
		RIG_CASE(a_refused_command_changes_nothing),
		RIG_CASE(a_terminated_saas_gives_way_to_a_new_offer),
		RIG_CASE(a_user_sees_and_does_only_what_was_granted),
		RIG_CASE(a_macaroon_lends_its_users_access),
		RIG_CASE(a_saas_keeps_its_user_while_it_has_relations),
		RIG_CASE(consuming_again_drops_what_is_no_longer_offered),
		RIG_CASE(another_controllers_offer_is_checked),
		RIG_CASE(a_preview_shows_only_the_callers_half),
		RIG_CASE(a_block_guards_its_own_model_and_never_keeps_access),
		RIG_CASE(the_firewall_rule_limits_where_consumers_come_from),
		RIG_CASE(a_watcher_follows_a_saas_whose_offer_is_in_another_model),
		RIG_CASE(a_saas_without_access_hides_its_offers_status),
		RIG_CASE(a_watcher_hides_offers_from_all_but_admins),
		RIG_CASE(a_bundle_consumes_offers_and_exports_them_again),
		RIG_CASE(a_bundle_is_applied_whole_or_not_at_all),
		RIG_CASE(pruning_removes_saas_offers_and_grants_but_no_consumer),
		RIG_CASE(an_offer_whose_endpoint_a_refresh_took_is_not_exported),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
