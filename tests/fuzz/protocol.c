/*
 * Juju's protocol between controllers, in both directions. One engine consumes its own offer as if
 * that were another controller's, and this file is the wire. Each line of the input spoils one
 * message of a relation's life, so that every run goes deep:
 *
 *   three bytes that choose the message, a value in it and an edit; then perhaps a value, as JSON
 */
#include <assert.h>

#include "api/rpc/offer_macaroon.h"
#include "base/clock.h"
#include "controller/engine/engine.h"
#include "fuzz.h"
#include "model/access/password.h"
#include "model/access/user.h"
#include "model/app/application.h"
#include "model/app/charm.h"
#include "model/core/model.h"
#include "model/offer/offer.h"
#include "model/offer/saas.h"
#include "model/secret/secret.h"
#include "spec/secret.h"

#define ADDRESS "127.0.0.1:17070"
#define PASSWORD "generated"
#define OTHER_UUID "0badcafe-0000-4000-8000-000000000001"
#define SHARED_ID "shared00000000000000"
#define PRIVATE_ID "private0000000000000"
#define PRIVATE_VALUE "bmV2ZXIgc2VudA=="
#define MESSAGES_IN_A_LIFE 96 /* with room for a few tries */
#define STORE_FAILURE "database:"
#define EDITS_MAX 32
#define ROUNDS_MAX 2000

#define CHARM                                                                             \
	"{'config': {}, 'actions': {}, 'manifest': {'bases': []}, 'revision': 1,"         \
	" 'meta': {'name': 'probe', 'series': ['bookworm'],"                              \
	"  'provides': {'out': {'name': 'out', 'role': 'provider', 'interface': 'probe'," \
	"                       'scope': 'global'}},"                                     \
	"  'requires': {'in': {'name': 'in', 'role': 'requirer', 'interface': 'probe',"   \
	"                      'scope': 'global'}}}}"

enum side {
	CONSUMING,
	OFFERING,
	SIDES,
};

/* What a side's agent or admin calls. $URI stands for the shared secret's. */
static const struct step {
	enum side side;
	const char *facade, *method, *params;
} life[] = {
	{ CONSUMING, "Application", "AddRelation", "{'endpoints': ['probe:in', 'saas']}" },
	{ CONSUMING, "Agent", "EnterScope", "{'unit': 'probe/0', 'relation': 0}" },
	{ OFFERING, "Agent", "EnterScope", "{'unit': 'probe/0', 'relation': 0}" },
	{ OFFERING, "Agent", "CommitHook",
	  "{'unit': 'probe/0', 'token': 'a', 'relations': [{'id': 0, 'unit-data': {'key': 'x'}}],"
	  " 'secrets': [{'verb': 'grant', 'id': '" SHARED_ID "', 'relation': 0,"
	  "              'application': '$CONSUMER'}]}" },
	{ CONSUMING, "Agent", "UseSecret",
	  "{'unit': 'probe/0', 'request': {'verb': 'get', 'id': '" SHARED_ID "', 'uri': '$URI'}}" },
	{ OFFERING, "Application", "SetRelationsSuspended",
	  "{'args': [{'relation-id': 0, 'suspended': true, 'message': 'why'}]}" },
	{ CONSUMING, "Agent", "LeaveScope", "{'unit': 'probe/0', 'relation': 0}" },
	{ OFFERING, "Agent", "LeaveScope", "{'unit': 'probe/0', 'relation': 0}" },
	{ OFFERING, "Application", "SetRelationsSuspended", "{'args': [{'relation-id': 0}]}" },
	{ CONSUMING, "Agent", "EnterScope", "{'unit': 'probe/0', 'relation': 0}" },
	{ CONSUMING, "Application", "DestroyRelation", "{'relation-id': 0}" },
	{ CONSUMING, "Agent", "LeaveScope", "{'unit': 'probe/0', 'relation': 0}" },
};

static const char *const awkward_values[] = {
	"null",
	"true",
	"0",
	"-1",
	"2147483648",
	"9223372036854775807",
	"1.5",
	"''",
	"[]",
	"{}",
	"[[]]",
	"[{}]",
	"[null]",
	"[-1]",
	"{'': 0}",
	"'dying'",
	"'dead'",
	"'terminated'",
	"'peer'",
	"'in'",
	"'0.0.0.0/0'",
	("'" OTHER_UUID "'"),
	("'secret:" PRIVATE_ID "'"),
	"'%s\\n\\u001b['",
	"{'code': 'not found', 'message': ''}",
	"{'code': 'macaroon discharge required'}",
};

/* Those after these put in one of the awkward values. */
enum edit {
	EDIT_HANG_UP,
	EDIT_LOSE,
	EDIT_REPEAT,
	EDIT_DELETE,
	EDIT_ADD_ERROR,
	EDIT_RECALL, /* a value of an earlier message, such as another's token */
	EDIT_AWKWARD,
};

/* A connection that the engine has dialled, and accepted. */
struct wire {
	struct world *world;
	int64_t number;
	const char *model_uuid;
	struct peer *peer;
	bool closed;
};

struct message {
	struct wire *wire;
	bool to_consumer;
	json_t *frame; /* NULL opens the wire, or closes it */
};

struct world {
	struct random random;
	uint64_t seed;
	struct arena *arena;
	struct strings edits;
	struct store *store;
	struct engine *engine;
	int64_t now;
	bool turn_due, commit_due;
	const char *uuids[SIDES];
	struct idmap wires;
	struct message *queue;
	size_t queued, delivered, counted;
	json_t *seen;    /* values of earlier messages */
	size_t refusals; /* of the steps */
};

/* The engine's host */

static void fill_random(struct random *source, void *bytes, size_t length)
{
	struct world *w = CONTAINER_OF(source, struct world, random);

	for (unsigned char *byte = bytes; length--; byte++) {
		w->seed = w->seed * 6364136223846793005U + 1442695040888963407U;
		*byte = w->seed >> 56;
	}
}

static int64_t read_clock(void *world)
{
	return ((struct world *)world)->now;
}

static void schedule_turn(void *world, int64_t delay)
{
	((struct world *)world)->turn_due = delay == 0;
}

static void commit(void *world)
{
	((struct world *)world)->commit_due = true;
}

static void hold_cloud_job(void *world, struct cloud_job *job)
{
	arena_defer(((struct world *)world)->arena, (void (*)(void *))cloud_job_free, job);
}

static void drop_record(UNUSED void *world, UNUSED const char *model, UNUSED const json_t *record)
{
}

static void drop_plan(UNUSED void *world, UNUSED const struct binary_plan *plan)
{
}

static void ignore_close(UNUSED void *context)
{
}

static json_t *parse(struct world *w, const char *text)
{
	struct err e;

	text = str_replace(w->arena, text, "'", "\"");
	return json_parse(w->arena, text, strlen(text), &e);
}

static void enqueue(struct wire *wire, bool to_consumer, const char *text)
{
	struct world *w = wire->world;
	struct err e;

	assert(!text || !strstr(text, PRIVATE_VALUE));
	ARENA_PUSH(w->arena, w->queue, w->queued,
		   (struct message){ wire, to_consumer,
				     text ? json_parse(w->arena, text, strlen(text), &e) : NULL });
}

static void answer_consumer(void *context, const json_t *frame)
{
	struct wire *wire = context;
	const char *text = json_text(wire->world->arena, frame);

	assert(!strstr(text, STORE_FAILURE));
	enqueue(wire, true, text);
}

static void dial(void *world, const struct dial_order *order)
{
	struct world *w = world;
	struct wire *wire = idmap_get(&w->wires, order->connection);

	if (order->action == DIAL_OPEN) {
		wire = arena_alloc(w->arena, sizeof *wire);
		*wire = (struct wire){ w, order->connection,
				       arena_strdup(w->arena, order->endpoint.model_uuid) };
		idmap_put(&w->wires, order->connection, wire);
	}
	if (wire && order->action != DIAL_DISCHARGE)
		enqueue(wire, false, order->action == DIAL_SEND ? order->text : NULL);
}

/* The wire */

struct place {
	json_t *parent;
	const char *key;
	size_t index;
};

struct places {
	struct place *items;
	size_t count;
};

static void list_places(struct world *w, json_t *value, struct places *places)
{
	JSON_EACH (item, value) {
		ARENA_PUSH(w->arena, places->items, places->count,
			   (struct place){ value, NULL, item_index });
		list_places(w, item, places);
	}
	JSON_EACH_KEY (key, member, value) {
		ARENA_PUSH(w->arena, places->items, places->count, (struct place){ value, key });
		if (json_is_string(member))
			json_array_append(w->seen, member);
		list_places(w, member, places);
	}
}

static void edit_frame(struct world *w, json_t *frame, const unsigned char *line, enum edit edit)
{
	struct places places = { 0 };

	list_places(w, frame, &places);
	if (places.count == 0)
		return;

	struct place at = places.items[line[1] % places.count];
	json_t *value = parse(w, (const char *)line + 3);
	if (edit == EDIT_RECALL)
		value = json_array_get(w->seen, line[3] % (json_array_size(w->seen) ?: 1));
	else if (!value)
		value = parse(w, awkward_values[line[2] % COUNT_OF(awkward_values)]);

	if (edit == EDIT_ADD_ERROR)
		json_object_set(at.parent, "error", value);
	else if (edit == EDIT_DELETE && at.key)
		json_object_del(at.parent, at.key);
	else if (edit == EDIT_DELETE)
		json_array_remove(at.parent, at.index);
	else if (at.key)
		json_object_set(at.parent, at.key, value);
	else
		json_array_set(at.parent, at.index, value);
}

static void report(const struct wire *wire, enum dial_event event, const char *text, json_t *frame)
{
	engine_dial_report(wire->world->engine,
			   &(struct dial_report){ event, wire->number, text, frame });
}

static void hang_up(struct wire *wire)
{
	wire->closed = true;
	engine_disconnect(wire->world->engine, wire->peer);
}

/* Gives how many times it is to arrive. */
static int spoil(struct world *w, struct message message)
{
	size_t number = w->counted++;
	int times = 1;

	list_places(w, message.frame, &(struct places){ 0 });
	STRINGS_EACH (text, w->edits) {
		const unsigned char *line = (const unsigned char *)text;

		if (strlen(text) < 3 || line[0] % MESSAGES_IN_A_LIFE != number)
			continue;

		enum edit edit = line[2] % (EDIT_AWKWARD + COUNT_OF(awkward_values));
		if (edit == EDIT_HANG_UP) {
			hang_up(message.wire);
			report(message.wire, DIAL_CLOSED, "hung up", NULL);
			return 0;
		}
		if (edit == EDIT_LOSE || edit == EDIT_REPEAT)
			times = edit == EDIT_LOSE ? 0 : 2;
		else
			edit_frame(w, message.frame, line, edit);
	}
	return times;
}

static void deliver(struct world *w, struct message message)
{
	struct wire *wire = message.wire;

	if (wire->closed)
		return;
	if (!wire->peer) {
		wire->peer =
			engine_connect(w->engine, wire->model_uuid,
				       (struct peer_link){ wire, answer_consumer, ignore_close });
		report(wire, DIAL_OPENED, ADDRESS, NULL);
	} else if (!message.frame) {
		hang_up(wire);
	} else {
		for (int times = spoil(w, message); times > 0; times--)
			if (message.to_consumer)
				report(wire, DIAL_RECEIVED, NULL, message.frame);
			else
				engine_receive(w->engine, wire->peer, message.frame);
	}
}

/* While the clock stands still, nothing that either side hears may keep them talking. */
static void settle(struct world *w)
{
	struct err e;

	for (int round = 0; w->commit_due || w->turn_due || w->delivered < w->queued; round++) {
		assert(round < ROUNDS_MAX);
		if (w->commit_due) {
			w->commit_due = false;
			assert(store_commit(w->store, &e));
			engine_committed(w->engine, NULL);
		} else if (w->turn_due) {
			w->turn_due = false;
			engine_turn(w->engine);
		} else {
			deliver(w, w->queue[w->delivered++]);
		}
	}
}

/* The two models */

static const struct row *deploy(struct txn *tx, const struct row *model, json_t *charm,
				struct err *e)
{
	struct charm_upload upload = { charm, arena_printf(tx->arena, "%064d", 0), 1 };
	struct deployment deployment = { .charm_url = charm_add(tx, row_id(model), &upload, e),
					 .base = "debian@12",
					 .author = ADMIN_USER };
	const struct row *application =
		application_add(tx, model, &deployment, json_keep(tx->arena, json_array()), e);

	assert(application);
	assert(application_add_units(tx, model, application, (struct new_units){ 1 },
				     &(struct strings){ 0 }, e));
	sql_exec(tx, "UPDATE machine SET password_hash = ?, instance_id = name WHERE model_id = ?",
		 password_hash_generated(tx->arena, PASSWORD), row_id(model));
	return application;
}

static void add_secret(struct world *w, struct txn *tx, const struct row *application,
		       const char *id, const char *value)
{
	struct secret_owner owner = { row_int(application, "model_id"), row_id(application),
				      sql_int(tx, "SELECT id FROM unit WHERE application_id = ?",
					      row_id(application)) };
	struct secret_change change = { parse(w, arena_printf(w->arena, "{'key': '%s'}", value)) };
	struct err e;

	assert(secret_add(tx, &(struct encryption_key){ 0 }, owner, id, &change, &e));
}

static void fill_models(struct world *w)
{
	struct txn tx = { w->store, w->arena, w->now, &w->random };
	struct encryption_key key = { 0 };
	struct call call = { &tx, w->arena, &(struct api_host){ .secret_key = &key } };
	struct err e;

	assert(store_begin(w->store, &e));
	const struct row *admin = user_lookup(&tx, ADMIN_USER);
	const struct row *consuming = model_find(&tx, w->uuids[CONSUMING], &e);
	const struct row *offered =
		deploy(&tx, model_find(&tx, w->uuids[OFFERING], &e), parse(w, CHARM), &e);
	const struct row *offer = offer_put(
		&tx, offered,
		&(struct offer_request){ .endpoints = STRINGS_OF("out"), .owner = admin }, &e);
	const char *uuid = row_text(offer, "uuid");
	json_t *macaroon = offer_macaroon_new(&call, (struct macaroon_scope){ uuid }, admin);
	struct other_controller other = {
		OTHER_UUID,
		"other",
		"a certificate",
		STRINGS_OF(ADDRESS),
		encrypt_text(w->arena, &key, &w->random, uuid, json_text(w->arena, macaroon), &e),
	};
	struct saas_request saas = {
		"saas",
		"other:admin/offering.probe",
		uuid,
		admin,
		&other,
		w->uuids[OFFERING],
		&(struct remote_endpoint){ "out", "provider", "probe" },
		1,
	};

	add_secret(w, &tx, offered, SHARED_ID, "eA==");
	add_secret(w, &tx, offered, PRIVATE_ID, PRIVATE_VALUE);
	deploy(&tx, consuming, parse(w, CHARM), &e);
	assert(saas_add(&tx, consuming, &saas, &e) && txn_ok(&tx, &e) &&
	       store_commit(w->store, &e));
}

static void start(struct world *w)
{
	struct controller_seed seed = {
		.uuid = random_uuid(&w->random, w->arena),
		.name = "local",
		.admin_password = PASSWORD,
		.cloud = "local",
		.cloud_type = "local",
		.region = "localhost",
		.base = "debian@12",
		.hostname = "controller",
		.address = "127.0.0.1",
		.first_model = "offering",
	};
	struct engine_host host = {
		.context = w,
		.random = &w->random,
		.ca_cert = "a certificate",
		.wall_clock = read_clock,
		.steady_clock = read_clock,
		.schedule_turn = schedule_turn,
		.commit = commit,
		.start_cloud_job = hold_cloud_job,
		.dial = dial,
		.log = drop_record,
		.binaries_changed = drop_plan,
	};
	json_t *models = parse(w, "{}");
	struct err e;

	w->store = store_open(":memory:", &e);
	assert(engine_seed(w->store, &w->random, w->now, &seed, models, parse(w, "[]"), &e));
	w->uuids[CONSUMING] = json_get_text(models, "controller");
	w->uuids[OFFERING] = json_get_text(models, "offering");
	fill_models(w);
	strings_add(w->arena, &host.api_addresses, ADDRESS);
	w->engine = engine_start(w->store, &host);
}

/* The steps */

static void note_refusal(void *world, const json_t *frame)
{
	struct world *w = world;

	w->refusals += strstr(json_text(w->arena, frame), "\"error\"") != NULL;
}

static void send_call(struct world *w, struct peer *peer, const char *facade, const char *method,
		      json_t *params)
{
	engine_receive(
		w->engine, peer,
		json_keep(w->arena, json_pack("{s:i, s:s, s:s, s:O?}", "request-id", 1, "type",
					      facade, "request", method, "params", params)));
	settle(w);
}

/* What the steps and the checks need to know, between turns. */
static const struct row *look(struct world *w, enum side side)
{
	struct txn tx = { w->store, w->arena };
	struct err e;

	assert(store_begin(w->store, &e));
	const struct row *facts = sql_row(
		&tx,
		"SELECT (SELECT max(name) FROM application WHERE remote = 'consumer') AS consumer,"
		" (SELECT 'machine-' || max(machine.name) FROM machine"
		"  JOIN model ON model.id = model_id WHERE uuid = ?) AS agent,"
		" (SELECT count(*) FROM remote_relation JOIN relation_end USING (application_id)"
		"  WHERE offered AND endpoint != 'out') AS trespasses,"
		" (SELECT count(*) FROM secret_reader) AS readers,"
		" (SELECT count(*) FROM relation) AS relations",
		w->uuids[side]);
	assert(facts && row_int(facts, "trespasses") == 0);
	store_abandon(w->store);
	return facts;
}

static void take_step(struct world *w, const struct step *step)
{
	struct arena *a = w->arena;
	const struct row *facts = look(w, step->side);
	const char *tag =
		str_eq(step->facade, "Agent") ? row_text(facts, "agent") : "user-" ADMIN_USER;
	const char *params =
		str_replace(a, step->params, "$CONSUMER", str_or(row_text(facts, "consumer"), ""));
	struct peer *peer = engine_connect(w->engine, w->uuids[step->side],
					   (struct peer_link){ w, note_refusal, ignore_close });

	params = str_replace(a, params, "$URI", secret_uri(a, w->uuids[OFFERING], SHARED_ID));
	send_call(w, peer, "Admin", "Login",
		  json_keep(a, json_pack("{s:s, s:s}", "auth-tag", tag, "credentials", PASSWORD)));
	send_call(w, peer, step->facade, step->method, parse(w, params));
	engine_disconnect(w->engine, peer);

	/* A link that has failed tries again. */
	w->now += 2 * SECOND;
	w->turn_due = true;
	settle(w);
}

void fuzz_protocol(struct fuzz_input in)
{
	struct world w = {
		.random = { fill_random },
		.arena = in.arena,
		.edits = strings_split(in.arena, in.text, "\n"),
		.now = 1800000000 * SECOND,
		.seen = json_keep(in.arena, json_array()),
	};

	/* An error may quote what was sent, which would look like a leak or a failed statement. */
	if (strstr(in.text, PRIVATE_VALUE) || strstr(in.text, STORE_FAILURE))
		return;
	w.edits.count = min_i64((int64_t)w.edits.count, EDITS_MAX);
	start(&w);
	settle(&w);
	for (size_t i = 0; i < COUNT_OF(life); i++)
		take_step(&w, &life[i]);

	/* Unspoilt, the whole life must work, or the other runs would prove little. */
	const struct row *facts = look(&w, OFFERING);
	if (w.edits.count == 0)
		assert(w.refusals == 0 && row_int(facts, "readers") == 1 &&
		       row_int(facts, "relations") == 0);
	engine_free(w.engine);
	store_close(w.store);
	idmap_free(&w.wires);
}
