/* The engine's life, what its host tells it, and the beginning and the end of each turn. */

#include "controller/engine/engine.h"

#include "api/rpc/logins.h"
#include "api/watch/watchers.h"
#include "base/clock.h"
#include "controller/engine/ask.h"
#include "controller/engine/clocks.h"
#include "controller/engine/lanes.h"
#include "controller/engine/metrics.h"
#include "controller/engine/outbox.h"
#include "controller/engine/publish.h"
#include "controller/engine/serve.h"
#include "controller/push/push.h"
#include "model/core/uptime.h"

#define MODULE "geas.engine"
#define PAUSE_AFTER_FAILURE SECOND

static void note_presence(void *context, enum presence_event event, int64_t machine_id)
{
	struct engine *engine = context;

	ARENA_PUSH(&engine->notes_arena, engine->notes, engine->note_count,
		   (struct presence_note){ event, machine_id });
}

static void evict(void *engine, void *peer)
{
	outbox_close(engine, peer);
}

struct engine *engine_start(struct store *store, const struct engine_host *host)
{
	struct engine *engine = xalloc(sizeof *engine);

	engine->store = store;
	engine->host = *host;
	engine->must_recover = true;
	engine->cloud.queues.at_once = CLOUD_JOBS_AT_ONCE;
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
		.can_found_cluster = host->can_found_cluster,
	};
	engine->api.watchers = watchers_new(&engine->api);
	engine->links = dialling_start(engine);
	clocks_wake(engine);
	return engine;
}

void engine_free(struct engine *engine)
{
	if (!engine)
		return;
	links_free(engine->links);
	watchers_free(engine->api.watchers);
	outbox_discard(engine);
	idmap_free_with(&engine->watching, (void (*)(void *))request_free);
	TAILQ_CONCAT(&engine->inbox, &engine->parked, queue);
	TAILQ_CONCAT(&engine->inbox, &engine->yielded, queue);
	TAILQ_CONCAT(&engine->inbox, &engine->unhashed, queue);
	for (struct request *request; (request = request_take_first(&engine->inbox));)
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
	clocks_wake(engine);
}

void engine_hub_done(struct engine *engine, struct hub_job *job)
{
	ask_answered(engine, job);
	clocks_wake(engine);
}

void engine_dial_report(struct engine *engine, const struct dial_report *report)
{
	links_report(engine->links, report);
	clocks_wake(engine);
}

void engine_hub_progress(struct engine *engine, struct hub_job *job, const char *text)
{
	if (job->request && !engine->in_turn && outbox_notice(engine, job->request, text))
		clocks_wake(engine);
}

void engine_password_hashed(struct engine *engine, const char *hash)
{
	hashing_done(engine, hash);
	clocks_wake(engine);
}

void engine_report_nodes(struct engine *engine, json_t *reports)
{
	if (!engine->node_reports)
		engine->node_reports = json_array();
	json_array_extend(engine->node_reports, reports);
	clocks_wake(engine);
}

void engine_upgrade_failed(struct engine *engine, int64_t attempt, const char *reason)
{
	engine->host.binary.failed_attempt = attempt;
	engine->host.binary.failure = reason;
	engine->must_recover = true;
	clocks_wake(engine);
}

bool engine_is_between_turns(const struct engine *engine)
{
	return !engine->in_turn;
}

bool engine_is_reconciled(const struct engine *engine)
{
	return queue_is_empty(&engine->arrears.keys);
}

static void store_uptime(struct engine *engine)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct txn tx = engine_txn(engine, &a);

	uptime_store(&tx);
	spread_changes(engine);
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

	turn_work(engine);
	if (store_has_changes(engine->store))
		store_uptime(engine);

	int64_t ended = engine->host.steady_clock(engine->host.context);
	histogram_add(&engine->metrics.turns, ended - engine->steady);
	if (store_has_changes(engine->store) ||
	    (engine->host.must_confirm_store &&
	     engine->host.must_confirm_store(engine->host.context))) {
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
	links_reset(engine->links);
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
	    watchers_have_news(engine->api.watchers) || links_have_reports(engine->links))
		clocks_schedule(engine, 0);
	else if (due)
		clocks_schedule(engine, due);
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

	cloud_work_release(&engine->cloud, !failure, engine->host.start_cloud_job,
			   engine->host.context);
	links_release(engine->links, engine->host.dial, engine->host.context);
	outbox_flush(engine, failure);
	if (failure)
		presence_evict_backlogged(engine->presence);
	access_publish(engine, !failure);
	hashing_continue(engine);
	engine->in_turn = false;
	schedule_next(engine);
}
