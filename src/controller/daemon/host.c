#include "controller/daemon/host.h"

#include <stdatomic.h>

#include "base/clock.h"
#include "base/file.h"
#include "cloud/local/local.h"
#include "cloud/type.h"
#include "controller/cluster/cluster.h"
#include "controller/daemon/blobs.h"
#include "controller/daemon/dialler.h"
#include "controller/daemon/hub_work.h"
#include "controller/daemon/log_stream.h"
#include "controller/daemon/stored_backups.h"
#include "controller/directory/member.h"
#include "controller/logs/logs.h"
#include "controller/process/upgrade.h"
#include "model/access/password.h"
#include "spec/executable.h"
#include "spec/ssh_key.h"

struct host {
	struct daemon *daemon;
	struct engine_host calls;
	struct store *store;
	struct pool *committer, *clouds, *hasher;
	struct dialler *dialler;
	atomic_bool stopping;

	/* A timer of no delay would run again before the loop had looked at its sockets. */
	uv_idle_t soon;
	uv_timer_t later;

	struct work commit;
	bool commit_ok;
	struct err commit_error;
};

struct cloud_work {
	struct work work;
	struct host *host;
	struct cloud_job *job;
};

struct hashing {
	struct work work;
	struct host *host;
	struct arena arena;
	const char *setting, *password, *hash;
};

static void on_soon(uv_idle_t *handle)
{
	struct host *host = handle->data;
	uv_idle_stop(handle);
	if (!host->daemon->stopping && host->daemon->engine)
		engine_turn(host->daemon->engine);
}

static void on_later(uv_timer_t *handle)
{
	struct host *host = handle->data;
	uv_idle_start(&host->soon, on_soon);
}

static void schedule_turn(void *context, int64_t delay)
{
	struct host *host = context;
	uv_idle_stop(&host->soon);
	uv_timer_stop(&host->later);
	if (delay <= 0) {
		uv_idle_start(&host->soon, on_soon);
		return;
	}
	uv_update_time(host->later.loop);
	uv_timer_start(&host->later, on_later, (uint64_t)delay, 0);
}

static void run_commit(struct work *work)
{
	struct host *host = CONTAINER_OF(work, struct host, commit);
	host->commit_ok = store_commit(host->store, &host->commit_error);
}

static void on_commit_done(struct work *work)
{
	struct host *host = CONTAINER_OF(work, struct host, commit);

	/* The cluster may have the commit or not, so nobody can be told that it failed. */
	if (!host->commit_ok && host->daemon->cluster) {
		err_wrap(&host->commit_error, "a commit was not confirmed");
		cluster_step_down(host->daemon, &host->commit_error);
		return;
	}
	cluster_write_lines(host->daemon->cluster);
	engine_committed(host->daemon->engine, host->commit_ok ? NULL : &host->commit_error);
	blobs_sweep(host->daemon->blobs);
}

static void commit(void *context)
{
	struct host *host = context;
	cluster_store_lines(host->daemon->cluster);
	pool_submit(host->committer, &host->commit, run_commit, on_commit_done);
}

static bool must_confirm_store(void *context)
{
	struct host *host = context;
	return cluster_is_unconfirmed(host->daemon->cluster) || logs_are_held(host->daemon->logs);
}

static bool confirm_epoch(void *cluster, struct err *e)
{
	return cluster_confirm(cluster, e);
}

static void run_cloud_job(struct work *work)
{
	struct cloud_work *cloud = CONTAINER_OF(work, struct cloud_work, work);
	struct cloud_job *job = cloud->job;
	const struct daemon *daemon = cloud->host->daemon;
	const char *dir = member_root(&job->arena, daemon->dir, &daemon->conf);

	/* We may have been frozen since the commit, so its intent is fenced again. */
	if (cloud->host->stopping || cancel_is_requested() ||
	    !cluster_confirm(daemon->cluster, &job->error))
		return;

	job->confirm = confirm_epoch;
	job->context = daemon->cluster;

	struct provider *provider = provider_open(&job->arena, &job->cloud, dir, &job->error);
	const char *sha256 = job->request.binary_sha256;
	job->request.binary = sha256 ? stored_binary_path(&job->arena, daemon, sha256)
				     : path_join(&job->arena, daemon->dir, LOCAL_BINARY);
	bool ships_binary = job->action == CLOUD_CREATE && job->kind == CLOUD_INSTANCE &&
			    !job->for_device && !cloud_type_get(job->cloud.type)->shares_host;
	if (provider &&
	    (!ships_binary || executable_check_portable(job->request.binary, &job->error)))
		cloud_job_run(job, provider);
}

static void on_cloud_job_done(struct work *work)
{
	struct cloud_work *cloud = CONTAINER_OF(work, struct cloud_work, work);
	/* The intent is stored, so the next start finds whatever was made. */
	if (cloud->host->stopping)
		cloud_job_free(cloud->job);
	else
		engine_cloud_done(cloud->host->daemon->engine, cloud->job);
	free(cloud);
}

static void start_cloud_job(void *context, struct cloud_job *job)
{
	struct host *host = context;
	struct cloud_work *cloud = xalloc(sizeof *cloud);
	*cloud = (struct cloud_work){ .host = host, .job = job };
	pool_submit_cancellable(host->clouds, &cloud->work, run_cloud_job, on_cloud_job_done,
				&job->cancel);
}

static void start_hub_job(void *context, struct hub_job *job)
{
	struct host *host = context;
	if (str_eq(json_get_text(job->question, "ask"), "backup"))
		stored_backup_start(host->daemon, job);
	else
		hub_work_start(host->daemon->hub_work, job);
}

static void dial(void *context, const struct dial_order *order)
{
	struct host *host = context;
	dialler_obey(host->dialler, order);
}

static void file_released(void *context, const char *sha256)
{
	struct host *host = context;
	blobs_mark_dirty(host->daemon->blobs, sha256);
}

static void run_hashing(struct work *work)
{
	struct hashing *job = CONTAINER_OF(work, struct hashing, work);
	job->hash = password_hash_chosen(&job->arena, job->setting, job->password);
}

static void on_hashed(struct work *work)
{
	struct hashing *job = CONTAINER_OF(work, struct hashing, work);
	if (!job->host->stopping)
		engine_password_hashed(job->host->daemon->engine, job->hash);
	arena_free(&job->arena);
	free(job);
}

static void hash_password(void *context, const char *setting, const char *password)
{
	struct hashing *job = xalloc(sizeof *job);
	job->host = context;
	job->setting = arena_strdup(&job->arena, setting);
	job->password = arena_strdup(&job->arena, password);
	pool_submit(job->host->hasher, &job->work, run_hashing, on_hashed);
}

static void access_lost(void *context, int64_t user_id, int64_t model_id)
{
	struct host *host = context;
	log_streams_expel(host->daemon->log_streams, user_id, model_id);
}

static int64_t wall_clock(void *context UNUSED)
{
	return clock_wall();
}

static int64_t steady_clock(void *context UNUSED)
{
	return clock_steady();
}

static void add_record(void *context, const char *model_uuid, const json_t *record)
{
	struct host *host = context;
	logs_add(host->daemon->logs, model_uuid, record);
}

static void model_removed(void *context, const char *model_uuid)
{
	struct host *host = context;
	log_streams_end(host->daemon->log_streams, model_uuid);
	logs_remove(host->daemon->logs, model_uuid);
}

static void binaries_changed(void *context, const struct binary_plan *plan)
{
	struct host *host = context;
	upgrades_follow(host->daemon, plan);
}

static void nodes_changed(void *context, json_t *plan)
{
	struct host *host = context;
	log_streams_tell_servers(host->daemon->log_streams, json_object_get(plan, "servers"));
	cluster_follow(host->daemon, plan);
}

static struct disk_room disk_room(void *context)
{
	struct host *host = context;
	return upgrades_disk_room(host->daemon);
}

bool host_start(struct daemon *daemon, struct err *e)
{
	struct arena *a = &daemon->arena;
	struct host *host = daemon->host = arena_alloc(a, sizeof *host);
	host->daemon = daemon;
	host->committer = pool_new(&daemon->loop, 1);
	host->clouds = pool_new(&daemon->loop, SIZE_MAX); /* the engine's queues bound it */
	host->hasher = pool_new(&daemon->loop, 1);
	host->dialler = dialler_new(daemon);
	uv_idle_init(&daemon->loop, &host->soon);
	uv_timer_init(&daemon->loop, &host->later);
	host->soon.data = host->later.data = host;

	host->calls = (struct engine_host){
		.context = host,
		.random = random_system(),
		.ca_cert = controller_file_read(a, daemon->dir, CA_CERT_FILE, e),
		.api_addresses = daemon->conf.api_addresses,
		.ssh_host_keys = ssh_host_keys_read(a),
		.wall_clock = wall_clock,
		.steady_clock = steady_clock,
		.schedule_turn = schedule_turn,
		.must_confirm_store = must_confirm_store,
		.commit = commit,
		.start_cloud_job = start_cloud_job,
		.start_hub_job = start_hub_job,
		.dial = dial,
		.file_released = file_released,
		.hash_password = hash_password,
		.access_lost = access_lost,
		.log = add_record,
		.model_removed = model_removed,
		.binaries_changed = binaries_changed,
		.nodes_changed = nodes_changed,
		.disk_room = disk_room,
		.can_found_cluster = cluster_can_found,
	};
	/* A missing key is never made afresh, which would hide the loss of every secret. */
	if (!host->calls.ca_cert || !encryption_key_read(path_join(a, daemon->dir, SECRET_KEY_FILE),
							 &host->calls.secret_key, e))
		return false;

	return upgrades_open(daemon, &host->calls.binary, e) &&
	       (!daemon->conf.cluster || upgrades_rehearse(daemon, &host->calls, e));
}

bool host_run(struct daemon *daemon, struct store *store, struct err *e)
{
	struct host *host = daemon->host;

	host->store = store;
	daemon->engine = engine_start(store, &host->calls);
	blobs_mark_all_dirty(daemon->blobs);
	return upgrades_check_health(daemon, e);
}

bool host_run_alone(struct daemon *daemon, struct err *e)
{
	const char *path = path_join(&daemon->arena, daemon->dir, STORE_FILE);

	struct store *store = store_check_present(path, e) ? store_open(path, e) : NULL;

	return store && host_run(daemon, store, e);
}

void host_stop(struct host *host)
{
	host->stopping = true;
	pool_drain(host->committer);
}

void host_free(struct host *host)
{
	if (!host)
		return;
	host_stop(host);
	dialler_free(host->dialler);
	pool_free(host->committer);
	pool_free(host->clouds);
	pool_free(host->hasher);
	if (host->daemon->engine)
		engine_free(host->daemon->engine);
	if (host->store)
		store_close(host->store);
	uv_close((uv_handle_t *)&host->soon, NULL);
	uv_close((uv_handle_t *)&host->later, NULL);
}
