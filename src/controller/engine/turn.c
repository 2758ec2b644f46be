/* The work of a turn: requests, then reconcilers, then pushes, each for a slice of time. */
#include "api/watch/watchers.h"
#include "controller/engine/lanes.h"
#include "controller/engine/outbox.h"
#include "controller/engine/serve.h"
#include "controller/push/push.h"
#include "controller/reconcile/reconcilers.h"

#define REQUESTS_PER_TURN 256
/* Milliseconds for each part of a turn: requests, arrears, pushes, watchers, parked calls. */
#define SLICE 5
/* However late it is, so that a small change is always reconciled before the next request. */
#define KEYS_AT_LEAST 32

static struct pass new_pass(struct engine *engine, struct txn *tx)
{
	return (struct pass){ tx, engine->presence, &engine->api, &engine->cloud, engine->links };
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
	size_t traffic = sql_traffic(engine->store);

	for (size_t done = 0;; done++) {
		spread_changes(engine);

		int64_t key = queue_take(&engine->keys, engine->steady);
		if (!key)
			break;

		bool did_enough =
			done >= at_least || sql_traffic(engine->store) - traffic > SQL_SLICE_BYTES;
		if (!whole && did_enough && is_time_up(engine)) {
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

/* The places that they leave go to those that queue, before anything newer can ask for them. */
static void record_cloud_jobs(struct engine *engine)
{
	for (;;) {
		SCOPED(arena_free) struct arena a = { 0 };
		struct txn tx = engine_txn(engine, &a);
		struct pass pass = new_pass(engine, &tx);

		if (cloud_work_record(&pass, &engine->keys))
			continue;

		int64_t next = cloud_queues_next(&engine->cloud.queues);
		if (!next)
			return;
		reconcilers_run(&engine->keys, &pass, next, engine->steady);
	}
}

static void take_dial_reports(struct engine *engine)
{
	for (bool late = false; !late && links_have_reports(engine->links);
	     late = is_time_up(engine)) {
		SCOPED(arena_free) struct arena a = { 0 };
		struct txn tx = engine_txn(engine, &a);

		links_take_report(engine->links, &tx);
		reconcile(engine);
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
		struct request *request = request_take_first(requests);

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
		serve(engine, request_take_first(&engine->yielded));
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
			outbox_close(engine, agent->connection);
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

void turn_work(struct engine *engine)
{
	bool follows_long_turn = engine->ran_late;
	engine->turn++;
	engine->ran_late = false;
	begin_slice(engine);
	record_cloud_jobs(engine);
	reconcile(engine);
	take_dial_reports(engine);
	serve_requests(engine, follows_long_turn);
	catch_up(engine);
	send_news(engine);
	if (!engine->ran_late)
		lanes_forgive(&engine->lanes);
}
