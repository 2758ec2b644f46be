/* Turns: requests, then reconcilers, then pushes, then one commit. */

#include "api/audit.h"
#include "api/logins.h"
#include "api/receipts.h"
#include "api/watch/watchers.h"
#include "base/clock.h"
#include "controller/push/push.h"
#include "controller/reconcile/reconcilers.h"
#include "controller/state.h"
#include "model/machine.h"
#include "model/resource.h"
#include "model/uptime.h"
#include "model/volume.h"

#define MODULE "geas.engine"
#define REQUESTS_PER_TURN 256
/* Milliseconds for each part of a turn: requests, arrears, pushes, watchers, parked calls. */
#define SLICE 5
/* However late it is, so that a small change is always reconciled before the next request. */
#define KEYS_AT_LEAST 32
#define PAUSE_AFTER_FAILURE SECOND

static void schedule(struct engine *engine, int64_t due)
{
	int64_t now = engine->host.steady_clock(engine->host.context);

	engine->turn_due = max_i64(max_i64(due, now), engine->paused_until);
	engine->host.schedule_turn(engine->host.context, engine->turn_due - now);
}

void engine_wake(struct engine *engine)
{
	if (engine->in_turn)
		return;
	/* A turn that is overdue keeps its time, which is how a stall is noticed. */
	if (!engine->turn_due || engine->turn_due > engine->host.steady_clock(engine->host.context))
		schedule(engine, 0);
}

static void note_presence(void *context, enum presence_event event, int64_t machine_id)
{
	struct engine *engine = context;

	ARENA_PUSH(&engine->notes_arena, engine->notes, engine->note_count,
		   (struct presence_note){ event, machine_id });
}

static void evict(void *engine, void *peer)
{
	peer_close(engine, peer);
}

struct engine *engine_start(struct store *store, const struct engine_host *host)
{
	struct engine *engine = xalloc(sizeof *engine);

	engine->store = store;
	engine->host = *host;
	engine->must_recover = true;
	engine->removed_models = json_array();
	engine->lost_access = json_array();
	engine->metrics.census = json_object();
	LIST_INIT(&engine->peers);
	TAILQ_INIT(&engine->inbox);
	TAILQ_INIT(&engine->parked);
	TAILQ_INIT(&engine->yielded);
	TAILQ_INIT(&engine->unhashed);
	TAILQ_INIT(&engine->lanes.waiting);
	TAILQ_INIT(&engine->pushes);
	TAILQ_INIT(&engine->replies);

	engine->wall = host->wall_clock(host->context);
	engine->steady = host->steady_clock(host->context);
	engine->presence = presence_new((struct presence_observer){ engine, note_presence, evict },
					engine->wall, engine->steady);
	engine->api = (struct api_host){
		.ca_cert = host->ca_cert,
		.api_addresses = host->api_addresses,
		.secret_key = &engine->host.secret_key,
		.ssh_host_keys = host->ssh_host_keys,
		.presence = engine->presence,
		.unreconciled = &engine->arrears.models,
		.logins = logins_new(),
		.context = host->context,
		.log = host->log,
		.disk_room = host->disk_room,
	};
	engine->api.watchers = watchers_new(&engine->api);
	engine_wake(engine);
	return engine;
}

static struct request *take_first(struct request_list *list)
{
	struct request *request = TAILQ_FIRST(list);

	if (request)
		TAILQ_REMOVE(list, request, queue);
	return request;
}

void engine_free(struct engine *engine)
{
	if (!engine)
		return;
	watchers_free(engine->api.watchers);
	outbox_discard(engine);
	TAILQ_CONCAT(&engine->inbox, &engine->parked, queue);
	TAILQ_CONCAT(&engine->inbox, &engine->yielded, queue);
	TAILQ_CONCAT(&engine->inbox, &engine->unhashed, queue);
	for (struct request *request; (request = take_first(&engine->inbox));)
		request_free(request);
	for (struct request *request; (request = lanes_take(&engine->lanes));)
		request_free(request);
	lanes_forgive(&engine->lanes);
	while (!LIST_EMPTY(&engine->peers))
		peer_release(LIST_FIRST(&engine->peers));
	presence_free(engine->presence);
	queue_free(&engine->keys);
	queue_free(&engine->arrears.keys);
	idmap_free(&engine->arrears.models);
	idmap_free(&engine->arrears.touched);
	cloud_work_free(&engine->cloud);
	arena_free(&engine->notes_arena);
	json_decref(engine->removed_models);
	json_decref(engine->lost_access);
	json_decref(engine->node_reports);
	json_decref(engine->metrics.census);
	logins_free(engine->api.logins);
	free(engine);
}

void engine_cloud_done(struct engine *engine, struct cloud_job *job)
{
	cloud_work_ended(&engine->cloud, job);
	engine_wake(engine);
}

bool engine_is_between_turns(const struct engine *engine)
{
	return !engine->in_turn;
}

bool engine_is_reconciled(const struct engine *engine)
{
	return queue_is_empty(&engine->arrears.keys);
}

bool engine_needs_file(struct engine *engine, const char *sha256)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct txn tx = engine_txn(engine, &a);
	struct err e;
	bool needed = !store_begin(engine->store, &e) || file_is_recorded(&tx, sha256) ||
		      !txn_ok(&tx, &e);

	store_abandon(engine->store);
	return needed;
}

static bool has_agent(const struct row *machine)
{
	return machine && machine_has_agent(machine);
}

static void note_machine(struct presence *presence, const struct change *change)
{
	const struct row *machine = change_row(change);

	presence_expect(presence, row_int(machine, "model_id"),
			has_agent(change->after) - has_agent(change->before));
	if (!change->after)
		presence_forget_machine(presence, row_id(machine));
}

/* What is counted in memory follows the feed, which a start or a failed commit interrupts. */
static void recount(struct engine *engine, struct txn *tx)
{
	SQL_EACH (model, tx, "SELECT id FROM model") {
		int64_t id = row_id(model);

		presence_expect(engine->presence, id,
				machine_count_hosted(tx, id) -
					presence_counts(engine->presence, id).expected);
	}
	SQL_EACH (
		machine, tx,
		"SELECT id, model_id FROM machine WHERE agent_version IS NOT NULL AND " MACHINE_HAS_AGENT)
		presence_await(engine->presence, row_int(machine, "model_id"), row_id(machine));
	metrics_recount(&engine->metrics, tx);
}

/* Nothing waits for these, and most belong to no model, so they would wake the calls of all. */
static bool is_bookkeeping(const char *table)
{
	return str_eq(table, AUDIT_TABLE) || str_eq(table, RECEIPT_TABLE) ||
	       str_eq(table, UPTIME_TABLE) || str_after(table, "log_");
}

static void note_change(struct engine *engine, struct txn *tx, const struct change *change)
{
	const struct row *row = change_row(change);
	bool is_model = str_eq(change->table, KIND_MODEL);

	if (is_bookkeeping(change->table))
		return;
	presence_touch(engine->presence, change_model_id(change));
	idmap_add(&engine->arrears.touched, change_model_id(change) ?: ALL_MODELS);
	watchers_note_change(engine->api.watchers, tx, change);
	reconcilers_note_change(&engine->keys, tx, change);
	push_note_change(tx, engine->presence, change);
	binaries_note_change(engine, change);
	nodes_note_change(engine, change);
	access_note_change(engine, change);
	metrics_note_change(&engine->metrics, change);

	if (str_eq(change->table, KIND_MACHINE))
		note_machine(engine->presence, change);
	if (!change->after && row_has_column(row, "sha256") && engine->host.file_released)
		engine->host.file_released(engine->host.context, row_text(row, "sha256"));
	if (!change->after && is_model)
		json_push(engine->removed_models,
			  json_pack("{s:I, s:s}", "id", (json_int_t)row_id(row), "uuid",
				    row_text(row, "uuid")));
}

static void note_model_of(struct engine *engine, struct txn *tx, int64_t machine_id)
{
	int64_t model_id = sql_int(tx, "SELECT model_id FROM machine WHERE id = ?", machine_id);

	idmap_add(&engine->arrears.touched, model_id ?: ALL_MODELS);
}

/* Hands what has changed, in the store or among the agents, to those that it concerns. */
static void spread_changes(struct engine *engine)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct txn tx = engine_txn(engine, &a);

	clocks_resume(engine, &tx);
	if (engine->must_recover)
		binaries_record(engine, &tx);
	nodes_record(engine, &tx);

	struct changes changes = feed_take(engine->store, &a);
	if (engine->must_recover)
		reconcilers_queue_all(&engine->keys, &tx);
	for (size_t i = 0; i < changes.count; i++)
		note_change(engine, &tx, &changes.items[i]);
	if (engine->must_recover)
		recount(engine, &tx);
	if (engine->date_jumped)
		reconcilers_note_date_jump(&engine->keys, &tx);
	engine->must_recover = engine->date_jumped = false;

	for (size_t i = 0; i < engine->note_count; i++) {
		struct presence_note note = engine->notes[i];

		reconcilers_note_presence(&engine->keys, &tx, note.event, note.machine_id);
		if (!queue_is_empty(&engine->keys))
			note_model_of(engine, &tx, note.machine_id);
		if (note.event == AGENT_CAME_OR_WENT)
			watchers_note_presence(engine->api.watchers, &tx, note.machine_id);
	}
	arena_free(&engine->notes_arena);
	engine->notes = NULL;
	engine->note_count = 0;

	/* Somebody may not have been told, so the turn must fail as a whole. */
	if (tx.failure.code)
		store_abandon_for(engine->store, &tx.failure);
}

static struct pass new_pass(struct engine *engine, struct txn *tx)
{
	return (struct pass){ tx, engine->presence, &engine->host, &engine->cloud };
}

static int64_t steady_now(const struct engine *engine)
{
	return engine->host.steady_clock(engine->host.context);
}

static void begin_slice(struct engine *engine)
{
	engine->slice_end = steady_now(engine) + SLICE;
}

static bool is_time_up(struct engine *engine)
{
	bool up = steady_now(engine) >= engine->slice_end ||
		  (engine->host.cuts_short && engine->host.cuts_short(engine->host.context));

	engine->ran_late |= up;
	return up;
}

static void put_in_arrears(struct engine *engine, int64_t key)
{
	struct arrears *arrears = &engine->arrears;

	for (; key; key = queue_take(&engine->keys, engine->steady))
		queue_add(&arrears->keys, key);
	for (size_t i = 0; i < arrears->touched.capacity; i++)
		if (arrears->touched.slots[i].key)
			idmap_add(&arrears->models, arrears->touched.slots[i].key);
}

/* After a start nothing says which models the keys concern, so none may be put off. */
static void reconcile(struct engine *engine)
{
	bool whole = engine->must_recover;
	size_t at_least = engine->host.cuts_short ? 1 : KEYS_AT_LEAST;

	for (size_t done = 0;; done++) {
		spread_changes(engine);

		int64_t key = queue_take(&engine->keys, engine->steady);
		if (!key)
			break;
		if (!whole && done >= at_least && is_time_up(engine)) {
			put_in_arrears(engine, key);
			break;
		}

		SCOPED(arena_free) struct arena a = { 0 };
		struct txn tx = engine_txn(engine, &a);
		struct pass pass = new_pass(engine, &tx);
		reconcilers_run(&engine->keys, &pass, key, engine->steady);
	}
	idmap_free(&engine->arrears.touched);
}

static void catch_up(struct engine *engine)
{
	struct arrears *arrears = &engine->arrears;

	begin_slice(engine);
	for (int64_t key; (key = queue_take(&arrears->keys, engine->steady));) {
		queue_add(&engine->keys, key);
		reconcile(engine);
		if (is_time_up(engine))
			break;
	}
	if (!queue_is_empty(&arrears->keys))
		return;
	for (size_t i = 0; i < arrears->models.capacity; i++)
		if (arrears->models.slots[i].key)
			presence_touch(engine->presence, max_i64(arrears->models.slots[i].key, 0));
	idmap_free(&arrears->models);
}

static void record_cloud_jobs(struct engine *engine)
{
	for (;;) {
		SCOPED(arena_free) struct arena a = { 0 };
		struct txn tx = engine_txn(engine, &a);
		struct pass pass = new_pass(engine, &tx);
		struct entity about = cloud_work_record(&pass);

		if (!about.id)
			return;
		if (str_eq(about.kind, KIND_VOLUME)) {
			reconcilers_queue(&engine->keys, &storage_reconciler, about.id);
			reconcilers_queue(&engine->keys, &volume_reconciler, about.id);
			continue;
		}
		reconcilers_queue(&engine->keys,
				  str_eq(about.kind, KIND_INSTANCE) ? &instance_reconciler
								    : &profile_reconciler,
				  about.id);
	}
}

static void serve(struct engine *engine, struct request *request)
{
	struct peer *peer = request->peer;
	int64_t began = steady_now(engine);

	peer->references++;
	peer->served_in = engine->turn;
	serve_request(engine, request);
	reconcile(engine);
	lanes_charge(&engine->lanes, &peer->caller, steady_now(engine) - began);
	peer_release(peer);
}

/* Gives whether it served any. It leaves the rest in the list once the time is up. */
static bool serve_list(struct engine *engine, struct request_list *requests, size_t limit)
{
	size_t served = 0;

	while (served < limit && !TAILQ_EMPTY(requests) && !(served && is_time_up(engine))) {
		struct request *request = take_first(requests);

		if (lanes_defer(&engine->lanes, request))
			continue;
		serve(engine, request);
		served++;
	}
	return served > 0;
}

/* Whoever waited through a long turn must not wait through another for the reply. */
static void serve_requests(struct engine *engine, bool follows_long_turn)
{
	begin_slice(engine);
	if (serve_list(engine, &engine->inbox, REQUESTS_PER_TURN) && follows_long_turn &&
	    !engine->lanes.rested) {
		engine->lanes.rested = true;
		return;
	}
	engine->lanes.rested = false;
	if (!TAILQ_EMPTY(&engine->yielded))
		serve(engine, take_first(&engine->yielded));
	for (struct request *request; (request = lanes_take(&engine->lanes));) {
		serve(engine, request);
		if (is_time_up(engine))
			break;
	}
}

static bool serve_parked(struct engine *engine)
{
	struct request_list ready = TAILQ_HEAD_INITIALIZER(ready);

	serve_unpark(engine, &ready);

	bool any =
		!TAILQ_EMPTY(&ready) && !is_time_up(engine) && serve_list(engine, &ready, SIZE_MAX);
	/* They came before any that are in the inbox. */
	TAILQ_CONCAT(&ready, &engine->inbox, queue);
	TAILQ_CONCAT(&engine->inbox, &ready, queue);
	return any;
}

static bool push_to_stale_agents(struct engine *engine)
{
	struct agent_presence *next = presence_next_stale(engine->presence);
	bool any = false, late = next && is_time_up(engine);

	for (struct agent_presence *agent = next; agent; agent = next) {
		next = TAILQ_NEXT(agent, by_staleness);

		struct peer *peer = agent->connection;
		peer->takes_parts = agent->flow.takes_parts;
		/* An agent must have its push before any reply. Others can wait for theirs. */
		bool awaits_reply = peer->served_in == engine->turn;
		if (push_must_wait(agent, &engine->push_budget) || (late && !awaits_reply))
			continue;

		SCOPED(arena_free) struct arena a = { 0 };
		struct txn tx = engine_txn(engine, &a);
		json_t *frame = push_take(&tx, engine->presence, agent, &engine->push_budget);

		if (tx.failure.code)
			peer_close(engine, agent->connection);
		else if (frame)
			outbox_push(engine, agent->connection, json_incref(frame));
		if (frame && agent->outdated) {
			reconcilers_queue(&engine->keys, &capability_reconciler, agent->machine_id);
			idmap_add(&engine->arrears.touched, agent->model_id);
		}
		any = true;
		late = late || is_time_up(engine);
	}
	if (any)
		reconcile(engine);
	return any;
}

static bool publish_to_watchers(struct engine *engine)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct txn tx = engine_txn(engine, &a);
	bool any = false;

	while (watchers_have_news(engine->api.watchers) && !is_time_up(engine)) {
		watchers_publish(engine->api.watchers, &tx);
		any = true;
	}
	if (tx.failure.code)
		watchers_stop_all(engine->api.watchers);
	return any;
}

static void store_uptime(struct engine *engine)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct txn tx = engine_txn(engine, &a);

	uptime_store(&tx);
	spread_changes(engine);
}

/* Each of the three has a slice to itself at first, so that none can starve another. */
static void send_news(struct engine *engine)
{
	begin_slice(engine);
	push_to_stale_agents(engine);
	begin_slice(engine);
	publish_to_watchers(engine);
	begin_slice(engine);
	serve_parked(engine);
	while (push_to_stale_agents(engine) || publish_to_watchers(engine) || serve_parked(engine))
		continue;
}

void engine_turn(struct engine *engine)
{
	struct err e = { 0 };

	if (engine->in_turn)
		return;
	engine->in_turn = true;
	clocks_read(engine);
	engine->turn_due = 0;
	engine->push_budget = (struct push_budget){ engine->host.push_window ?: PUSH_WINDOW };
	presence_evict_silent(engine->presence);

	/* If it cannot begin, every statement fails, and so does the commit. */
	if (!store_begin(engine->store, &e))
		log_write(LOG_ERROR, MODULE, "%s", e.msg);

	bool follows_long_turn = engine->ran_late;
	engine->turn++;
	engine->ran_late = false;
	begin_slice(engine);
	record_cloud_jobs(engine);
	reconcile(engine);
	serve_requests(engine, follows_long_turn);
	catch_up(engine);
	send_news(engine);
	if (!engine->ran_late)
		lanes_forgive(&engine->lanes);

	if (store_has_changes(engine->store))
		store_uptime(engine);

	int64_t ended = engine->host.steady_clock(engine->host.context);
	histogram_add(&engine->metrics.turns, ended - engine->steady);
	if (store_has_changes(engine->store) ||
	    (engine->host.doubts_store && engine->host.doubts_store(engine->host.context))) {
		engine->commit_began = ended;
		engine->host.commit(engine->host.context);
		return;
	}
	store_abandon(engine->store);
	engine_committed(engine, NULL);
}

static void forget_removed_models(struct engine *engine)
{
	JSON_EACH (model, engine->removed_models) {
		presence_forget_model(engine->presence, json_get_int(model, "id"));
		engine->host.model_removed(engine->host.context, json_get_text(model, "uuid"));
	}
}

static void recover_from(struct engine *engine, const struct err *failure)
{
	log_write(LOG_ERROR, MODULE, "cannot commit: %s", failure->msg);
	engine->metrics.failed_commits++;
	watchers_stop_all(engine->api.watchers);
	engine->must_recover = true;
	engine->paused_until = engine->steady + PAUSE_AFTER_FAILURE;
	presence_forgive(engine->presence);
	presence_touch(engine->presence, 0);
}

static int64_t earlier(int64_t a, int64_t b)
{
	return a && b ? min_i64(a, b) : max_i64(a, b);
}

static void schedule_next(struct engine *engine)
{
	int64_t due = earlier(earlier(clocks_next_turn(engine, queue_next_due(&engine->keys)),
				      serve_next_deadline(engine)),
			      presence_next_silence(engine->presence));

	if (!TAILQ_EMPTY(&engine->inbox) || !TAILQ_EMPTY(&engine->yielded) ||
	    engine->cloud.ended.count || engine->note_count || engine->must_recover ||
	    engine->date_jumped || engine->node_reports || presence_next_stale(engine->presence) ||
	    !TAILQ_EMPTY(&engine->lanes.waiting) || !queue_is_empty(&engine->arrears.keys) ||
	    watchers_have_news(engine->api.watchers))
		schedule(engine, 0);
	else if (due)
		schedule(engine, due);
}

void engine_committed(struct engine *engine, const struct err *failure)
{
	clocks_read(engine);
	if (engine->commit_began)
		histogram_add(&engine->metrics.commits, engine->steady - engine->commit_began);
	engine->commit_began = 0;
	if (failure)
		recover_from(engine, failure);
	else
		forget_removed_models(engine);
	json_array_clear(engine->removed_models);
	if (!failure) {
		binaries_publish(engine);
		nodes_publish(engine);
	}

	cloud_work_release(&engine->cloud, &engine->host, !failure);
	outbox_flush(engine, failure);
	access_publish(engine, !failure);
	hashing_continue(engine);
	engine->in_turn = false;
	schedule_next(engine);
}
