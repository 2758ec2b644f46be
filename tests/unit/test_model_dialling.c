/* The consuming side of the protocol, against another controller that this file plays. */
#include "model_rig.h"
#include "spec/macaroon.h"

#define OFFER "0ffe4000-0000-4000-8000-000000000000"
#define MODEL "0de10000-0000-4000-8000-000000000000"
#define CONTROLLER "controller-c0274000-0000-4000-8000-000000000000"
#define ADDRESS "192.0.2.1:17070"
#define RESULT(text) "{'response':{'results':[" text "]}}"
#define REFUSAL(code) RESULT("{'error':{'code':'" code "','message':'no'}}")

/* A request that is not here, such as a Next, stays unanswered. */
static const struct {
	const char *request, *reply;
} usual[] = {
	{ "Login", "{'response':{'facades':[{'name':'CrossModelRelations','versions':[2,3]}]}}" },
	{ "WatchOfferStatus",
	  RESULT("{'watcher-id':'1','changes':[{'status':{'status':'active','info':'up'}}]}") },
	{ "WatchControllerInfo", RESULT("{'NotifyWatcherId':'2'}") },
	{ "ControllerInfo", RESULT("{'addresses':['" ADDRESS "']}") },
	{ "RegisterRemoteRelations",
	  RESULT("{'result':{'relation-token':'t','macaroon':{'i':'relation'}}}") },
	{ "WatchRelationsSuspendedStatus",
	  RESULT("{'watcher-id':'3','changes':[{'life':'alive','suspended':false}]}") },
	{ "WatchRelationChanges",
	  RESULT("{'watcher-id':'4','changes':{'application-settings':{'a':'b'},"
		 "'changed-units':[{'unit-id':7,'settings':{'c':'d'}}],'departed-units':[1]}}") },
	{ "WatchConsumedSecretsChanges",
	  RESULT("{'watcher-id':'5','changes':"
		 "[{'uri':'secret://" MODEL "/cq8sbqfmp25c7a1b2c3g','revision':2}]}") },
	{ "WatchEgressAddressesForRelations",
	  RESULT("{'watcher-id':'6','changes':['192.0.2.0/24']}") },
	{ "PublishIngressNetworkChanges", RESULT("{}") },
	{ "PublishRelationChanges", RESULT("{}") },
};

static struct {
	json_t *orders; /* each a frame, or a pretended one: Open, Close or Discharge */
	size_t served;
	json_t *instead; /* {request: [reply]}, each used once; a null stays unanswered */
	bool garbles;
} other;

static void note_order(const struct dial_order *order)
{
	json_t *frame = order->action == DIAL_SEND
				? json_parse(a, order->text, strlen(order->text), e)
				: json("{}");

	if (order->action == DIAL_OPEN) {
		json_put_text(frame, "request", "Open");
		json_put(frame, "addresses", json_from_strings(order->endpoint.addresses));
		json_put_text(frame, "ca", order->endpoint.ca_cert);
		json_put_nonempty(frame, "model", order->endpoint.model_uuid);
	} else if (order->action == DIAL_DISCHARGE) {
		json_put_text(frame, "request", "Discharge");
		json_put_text(frame, "form", order->text);
		json_put_int(frame, "request-id", order->request_id);
	} else if (order->action == DIAL_CLOSE) {
		json_put_text(frame, "request", "Close");
	}
	json_put_int(frame, "connection", order->connection);
	json_array_append(other.orders, frame);
}

static void report(const json_t *order, struct dial_report report)
{
	report.connection = json_get_int(order, "connection");
	engine_dial_report(rig.engine, &report);
	rig_settle();
}

static void answer(const json_t *order, json_t *frame)
{
	json_put_int(frame, "request-id", json_get_int(order, "request-id"));
	report(order, (struct dial_report){ DIAL_RECEIVED, .frame = frame });
}

/* A copy in which about one value in ten is of another kind. */
static json_t *garbled(json_t *value)
{
	static const char *const oddities[] = {
		"null",
		"true",
		"-1",
		"0",
		"1.5",
		"9223372036854775807",
		"''",
		"'dead'",
		"'dying'",
		"[]",
		"[[]]",
		"[null]",
		"{}",
		"{'':1}",
		"'\\u001b[2J'",
		"{'error':{'code':'forbidden'}}",
		"{'error':{'code':'macaroon discharge required','info':{'bakery-macaroon':{'c':[1]}}}}",
	};
	json_t *copy = json_keep(a, json_copy(value));

	if (pick(10) == 0)
		return json_array_get(json(arena_printf(a, "[%s]", PICK(oddities))), 0);
	JSON_EACH (item, value)
		json_array_set(copy, item_index, garbled(item));
	JSON_EACH_KEY (key, member, value)
		json_object_set(copy, key, garbled(member));
	return copy;
}

static json_t *reply_to(const char *request)
{
	json_t *replies = json_object_get(other.instead, request);
	json_t *reply = json_keep(a, json_incref(json_array_get(replies, 0)));

	if (reply) {
		json_array_remove(replies, 0);
		return reply;
	}
	EACH_ROW (row, usual)
		if (str_eq(row->request, request))
			reply = json(row->reply);
	if (reply && other.garbles)
		json_object_set(reply, "response", garbled(json_object_get(reply, "response")));
	return reply;
}

static void serve(void)
{
	while (other.served < json_array_size(other.orders)) {
		const json_t *order = json_array_get(other.orders, other.served++);
		const char *request = json_get_text(order, "request");
		json_t *reply = reply_to(request);

		if (str_eq(request, "Open") && !reply)
			report(order, (struct dial_report){ DIAL_OPENED, .text = ADDRESS });
		else if (str_eq(request, "Open"))
			report(order, (struct dial_report){ DIAL_CLOSED, .text = "refused" });
		else if (json_is_object(reply))
			answer(order, reply);
	}
}

static void instead(const char *request, const char *reply)
{
	json_t *list = json(arena_printf(a, "[%s]", reply));

	json_array_extend(json_child_array(other.instead, request), list);
}

static void elapse(int64_t time)
{
	rig.elapsed += time;
	rig.turn_due = true;
	rig_settle();
	serve();
}

/* The orders of that request; for a Next, name the watcher's facade. */
static json_t *sent(const char *name)
{
	json_t *found = json("[]");

	JSON_EACH (order, other.orders) {
		const char *request = json_get_text(order, "request");

		if (str_eq(str_eq(request, "Next") ? json_get_text(order, "type") : request, name))
			json_array_append(found, order);
	}
	return found;
}

static json_t *last(const char *name)
{
	json_t *found = sent(name);

	assert_true(json_array_size(found) > 0);
	return json_array_get(found, json_array_size(found) - 1);
}

static json_t *last_item(const char *name, const char *list)
{
	return json_array_get(json_object_get(at(last(name), "params"), list), 0);
}

static void expect_count(const char *name, size_t count)
{
	assert_int_equal(json_array_size(sent(name)), count);
}

static const char *stored(const char *query)
{
	struct txn tx = { rig.store, a };

	expect_ok(store_begin(rig.store, e));

	const char *text = sql_text(&tx, query);
	store_abandon(rig.store);
	expect_ok(txn_ok(&tx, e));
	return str_or(text, "");
}

static const char *link_waits(void)
{
	return stored(
		"SELECT group_concat(name || ' ' || reason || ': ' || coalesce(last_error, ''))"
		" FROM wait WHERE kind IN ('saas', 'remote relation')");
}

static void consume(const char *name, const char *ca_cert)
{
	struct rpc_client *client = rig_log_in("default", "admin", RIG_PASSWORD);
	const char *params = arena_printf(
		a,
		"{'args':[{'source-model-tag':'model-" MODEL "','offer-uuid':'" OFFER "',"
		"'offer-url':'other:admin/prod.db','offer-name':'db','application-alias':'%s',"
		"'endpoints':[{'name':'out','role':'provider','interface':'probe'},"
		"{'name':'in','role':'requirer','interface':'probe'}],'macaroon':{'i':'offer'},"
		"'external-controller':{'controller-tag':'" CONTROLLER "','addrs':['" ADDRESS "'],"
		"'ca-cert':'%s'}}]}",
		name, ca_cert);

	expect_json(rig_call(client, "Application.Consume", params), "{'results':[{}]}");
	rpc_client_close(client);
	serve();
}

static void run(const char *line)
{
	geas(line);
	serve();
}

static int start(void **state)
{
	int status = rig_start(state);

	other = (typeof(other)){ json("[]"), .instead = json("{}") };
	rig.dial = note_order;
	geas("deploy ./probe web");
	return status;
}

static void relate(void)
{
	consume("db", "theirs");
	run("integrate web:in db");
}

TEST(a_settled_link_says_and_writes_nothing)
{
	relate();
	assert_string_equal(link_waits(), "");
	assert_string_equal(stored("SELECT unit || data FROM relation_unit"), "db/7{\"c\":\"d\"}");
	assert_string_equal(stored("SELECT status || message FROM saas"), "activeup");
	expect_json(at(last_item("RegisterRemoteRelations", "relations"), "macaroons"),
		    "[{'i':'offer'}]");
	expect_json(at(last_item("PublishRelationChanges", "changes"), "macaroons"),
		    "[{'i':'relation'}]");

	size_t orders = json_array_size(other.orders), commits = rig.commits;
	elapse(HOUR);
	assert_int_equal(json_array_size(other.orders), orders);
	assert_int_equal(rig.commits, commits);
}

TEST(what_is_unanswered_has_a_wait)
{
	instead("PublishRelationChanges", "null");
	relate();
	expect_part(link_waits(),
		    "web:in db:out is waiting for the controller of other:admin/prod.db");
	answer(last("PublishRelationChanges"), json(RESULT("{}")));
	assert_string_equal(link_waits(), "");
}

TEST(nothing_is_sent_of_a_turn_that_is_not_committed)
{
	consume("db", "theirs");
	rig.commit_failure = &(struct err){ ERR_INTERNAL, "disk full" };
	expect_part(rig_run("integrate web:in db").err, "disk full");
	expect_count("RegisterRemoteRelations", 0);
	expect_count("Close", 2);

	elapse(SECOND);
	expect_count("RegisterRemoteRelations", 0);
	expect_count("WatchOfferStatus", 2);
	assert_string_equal(link_waits(), "");
}

TEST(a_connection_is_shared_only_by_those_that_trust_the_same)
{
	relate();
	consume("again", "theirs");
	expect_count("Open", 2); /* the model's, and the controller's */
	consume("false", "an impostor");
	expect_count("Open", 4);

	/* Nor can the impostor answer a call that was made of the other. */
	json_t *forged = json_keep(a, json_deep_copy(last("RelationStatusWatcher")));
	json_object_set(forged, "connection", at(last("WatchOfferStatus"), "connection"));
	answer(forged, json("{'response':{'changes':[{'life':'dead'}]}}"));
	assert_string_equal(stored("SELECT life FROM relation WHERE NOT is_peer"), "alive");

	run("remove-saas db again false");
	expect_count("Close", 4);
}

TEST(a_lost_connection_is_dialled_less_and_less_often)
{
	relate();
	for (int i = 0; i < 12; i++)
		instead("Open", "{}");
	report(last("WatchOfferStatus"), (struct dial_report){ DIAL_CLOSED, .text = "reset" });
	expect_part(link_waits(), "db cannot reach the controller of other:admin/prod.db: reset");
	for (int i = 0; i < 600; i++)
		elapse(SECOND / 10);
	expect_count("Open", 2 + 9);
	assert_string_equal(stored("SELECT message FROM saas"),
			    "cannot connect to external controller: refused");

	for (int i = 0; i < 4; i++)
		elapse(30 * SECOND);
	assert_string_equal(link_waits(), "");
	assert_string_equal(stored("SELECT status FROM saas"), "active");
	expect_count("RegisterRemoteRelations", 1);
}

TEST(a_silent_login_is_given_up)
{
	instead("Login", "null");
	consume("db", "theirs");
	elapse(30 * SECOND);
	expect_part(link_waits(), ADDRESS " did not answer the login");
	elapse(SECOND);
	assert_string_equal(link_waits(), "");
}

TEST(a_relation_that_the_offerer_no_longer_has_ends)
{
	relate();
	instead("WatchRelationsSuspendedStatus", REFUSAL("not found"));
	report(last("WatchOfferStatus"), (struct dial_report){ DIAL_CLOSED, .text = "reset" });
	elapse(SECOND);
	assert_string_equal(stored("SELECT name FROM relation WHERE NOT is_peer"), "");
	assert_string_equal(stored("SELECT change FROM farewell"), "");
	assert_string_equal(link_waits(), "");
}

static void tell_terminated(const char *message)
{
	answer(last("OfferStatusWatcher"),
	       json(arena_printf(
		       a,
		       "{'response':{'changes':[{'status':{'status':'terminated','info':'%s'}}]}}",
		       message)));
	serve();
}

TEST(only_an_offers_removal_terminates_its_saas)
{
	relate();
	tell_terminated("");
	assert_string_equal(stored("SELECT life FROM relation WHERE NOT is_peer"), "alive");
	tell_terminated("offer has been removed");
	assert_string_equal(stored("SELECT life FROM relation WHERE NOT is_peer"), "");
	assert_string_equal(stored("SELECT status FROM saas"), "terminated");
	expect_count("Close", 2);
}

TEST(a_farewell_is_given_up_after_a_day)
{
	relate();
	instead("PublishRelationChanges", "null, null");
	run("remove-saas db --force");
	expect_part(stored("SELECT change FROM farewell"), "\"life\":\"dying\"");
	assert_string_equal(link_waits(), "");
	for (int i = 0; i < 500 && *stored("SELECT change FROM farewell"); i++)
		elapse(rig.turn_delay);
	assert_string_equal(stored("SELECT change FROM farewell"), "");
	expect_count("Close", json_array_size(sent("Open")));
}

/* Macaroons */

static const struct macaroon_key root_key = { { 1 } }, third_key = { { 2 } };

static void challenge(const char *request, const char *location)
{
	struct macaroon m = macaroon_new(a, root_key, "renewed");
	json_t *frame = json(REFUSAL("macaroon discharge required"));
	json_t *error = at(json_array_get(at(frame, "response/results"), 0), "error");

	macaroon_add_demand(&m, (struct macaroon_demand){ third_key, "ask", location },
			    random_system());
	json_put(json_put(json_child_object(error, "info"), "bakery-macaroon",
			  macaroon_for_bakery(&m)),
		 "cdata", json_pack("{s:s}", "YXNr", "cGF5bG9hZA"));
	json_array_append(json_child_array(other.instead, request), frame);
}

static void discharge(void)
{
	struct macaroon m = macaroon_new(a, third_key, "ask");

	json_push(json_child_array(other.instead, "Discharge"),
		  json_pack("{s:{s:o}}", "response", "Macaroon", macaroon_for_bakery(&m)));
}

TEST(an_expired_macaroon_is_renewed)
{
	struct strings conditions;

	challenge("WatchOfferStatus", "https://elsewhere:17070/offeraccess");
	discharge();
	consume("db", "theirs");
	assert_string_equal(json_get_text(last("Discharge"), "form"),
			    "id64=YXNr&caveat64=cGF5bG9hZA");
	assert_true(macaroon_verify(a, at(last_item("WatchOfferStatus", "args"), "macaroons"),
				    root_key, &conditions));
	assert_string_equal(link_waits(), "");
}

TEST(a_renewal_is_asked_once_and_only_of_the_controller)
{
	challenge("WatchOfferStatus", "https://jaas.example/macaroons");
	consume("db", "theirs");
	expect_count("Discharge", 0);
	expect_part(link_waits(), "must be renewed at https://jaas.example/macaroons");

	for (int i = 0; i < 2; i++) {
		challenge("WatchOfferStatus", "https://" ADDRESS "/offeraccess");
		discharge();
	}
	elapse(SECOND);
	expect_count("Discharge", 1);
	expect_part(link_waits(), "permission denied");
}

TEST(a_refused_renewal_suspends_until_access_is_back)
{
	relate();
	challenge("WatchRelationsSuspendedStatus", "https://" ADDRESS "/offeraccess");
	instead("Discharge", "{'error':'permission denied','error-code':'unauthorized access'}");
	report(last("WatchOfferStatus"), (struct dial_report){ DIAL_CLOSED, .text = "reset" });
	elapse(SECOND);
	assert_string_equal(stored("SELECT message FROM remote_relation WHERE suspended"),
			    "offer permission revoked");
	elapse(SECOND);
	assert_string_equal(stored("SELECT unit FROM relation_unit WHERE left_at IS NULL"), "db/7");
	assert_string_equal(link_waits(), "");
}

/* Addresses */

TEST(new_addresses_are_followed_and_the_one_that_answers_is_kept)
{
	relate();
	instead("ControllerInfo", RESULT("{'addresses':['192.0.2.2:17070']}") "," RESULT(
					  "{'addresses':['192.0.2.2:17070']}"));
	answer(last("NotifyWatcher"), json("{'response':{}}"));
	serve();
	expect_json(at(last("Open"), "addresses"), "['" ADDRESS "','192.0.2.2:17070']");
	assert_string_equal(link_waits(), "");
}

#define REDIRECTION(value)                                                                                \
	"{'error':'moved','error-code':'redirection required','error-info':{'servers':[[{'value':'" value \
	"','port':17070}]],'ca-cert':'new','controller-tag':'" CONTROLLER "'}}"

TEST(a_migrated_model_is_followed)
{
	instead("Login", REDIRECTION("") "," REDIRECTION("2001:db8::1"));
	consume("db", "theirs");
	expect_part(link_waits(), "cannot follow the offer's model to its new controller");
	for (int i = 0; i < 3; i++)
		elapse(SECOND);
	assert_string_equal(json_get_text(last("Open"), "ca"), "new");
	expect_json(at(json_array_get(sent("Open"), 2), "addresses"), "['[2001:db8::1]:17070']");
	assert_string_equal(link_waits(), "");
}

TEST(garbled_replies_do_no_lasting_harm)
{
	for (int round = 0; round < 60; round++) {
		other.garbles = true;
		consume("db", "theirs");
		rig_run(round % 2 ? "integrate web:in db" : "integrate web:out db");
		for (int i = 0; i < 4; i++)
			elapse(30 * SECOND);
		geas("status --relations");
		geas("why");

		other.garbles = false;
		run("remove-saas db");
		for (int i = 0; i < 2; i++)
			elapse(30 * SECOND);
		assert_string_equal(stored("SELECT url FROM saas"), "");
		assert_string_equal(link_waits(), "");
		expect_count("Close", json_array_size(sent("Open")));
	}
}

#define DIALLING_CASE(name) cmocka_unit_test_setup_teardown(name, start, rig_stop)

int main(void)
{
	const struct CMUnitTest tests[] = {
		DIALLING_CASE(a_settled_link_says_and_writes_nothing),
		DIALLING_CASE(what_is_unanswered_has_a_wait),
		DIALLING_CASE(nothing_is_sent_of_a_turn_that_is_not_committed),
		DIALLING_CASE(a_connection_is_shared_only_by_those_that_trust_the_same),
		DIALLING_CASE(a_lost_connection_is_dialled_less_and_less_often),
		DIALLING_CASE(a_silent_login_is_given_up),
		DIALLING_CASE(a_relation_that_the_offerer_no_longer_has_ends),
		DIALLING_CASE(only_an_offers_removal_terminates_its_saas),
		DIALLING_CASE(a_farewell_is_given_up_after_a_day),
		DIALLING_CASE(an_expired_macaroon_is_renewed),
		DIALLING_CASE(a_renewal_is_asked_once_and_only_of_the_controller),
		DIALLING_CASE(a_refused_renewal_suspends_until_access_is_back),
		DIALLING_CASE(new_addresses_are_followed_and_the_one_that_answers_is_kept),
		DIALLING_CASE(a_migrated_model_is_followed),
		DIALLING_CASE(garbled_replies_do_no_lasting_harm),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
