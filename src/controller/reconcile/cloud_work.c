#include "controller/reconcile/cloud_work.h"

#include "cloud/type.h"
#include "controller/reconcile/discovery.h"
#include "controller/reconcile/reconcilers.h"
#include "model/cloud/cloud.h"
#include "model/cloud/late_create.h"
#include "model/core/model.h"
#include "model/core/model_config.h"

#define MODULE "geas.provisioner"

static const struct cloud_kind_ops *const kinds[COUNT_OF(cloud_kinds)] = {
	[CLOUD_INSTANCE] = &instance_ops,
	[CLOUD_VOLUME] = &volume_ops,
	[CLOUD_PROFILE] = &profile_ops,
};

const struct cloud_kind_ops *cloud_kind_ops_of(enum cloud_kind kind)
{
	static const struct cloud_kind_ops plain = { 0 };

	return kinds[kind] ? kinds[kind] : &plain;
}

static void append(struct job_list *list, struct cloud_job *job)
{
	list->items = xrealloc(list->items, (list->count + 1) * sizeof(struct cloud_job *));
	list->items[list->count++] = job;
}

static struct cloud_job *new_job(const struct pass *pass, const struct row *resource,
				 enum cloud_action action)
{
	struct cloud_job *job = xalloc(sizeof *job);
	struct arena *a = &job->arena;

	job->action = action;
	job->kind = cloud_resource_kind(resource);
	job->resource_id = row_id(resource);
	job->cloud_id = row_int(resource, "cloud_id");
	job->owner_id = row_int(resource, "owner_id");
	job->requested = pass->tx->uptime;
	job->cloud = cloud_spec_of(pass->tx, a, resource);
	job->request.mark = (struct mark){
		.controller_uuid = arena_strdup(a, row_text(controller_get(pass->tx), "uuid")),
		.model_uuid = arena_strdup(a, row_text(resource, "model_uuid")),
		.token = arena_strdup(a, row_text(resource, "token")),
	};
	/* A late create may have taken the id that Geas chose, so only a recorded one is spared. */
	job->instance_id =
		arena_strdup(a, action == CLOUD_SWEEP ? row_text(resource, "provider_id")
						      : cloud_resource_provider_id(resource));
	return job;
}

static bool creates_instance(const struct cloud_job *job)
{
	return job->action == CLOUD_CREATE && job->kind == CLOUD_INSTANCE && !job->for_device;
}

/* Other changes are brief, and nothing searches for what they would leave. */
static bool may_be_cancelled(const struct cloud_job *job)
{
	return creates_instance(job) || job->action == CLOUD_INSPECT || job->action == CLOUD_SWEEP;
}

static void say_queued(struct txn *tx, const struct row *resource, struct wait *wait)
{
	const char *cloud =
		sql_text(tx, "SELECT name FROM cloud WHERE id = ?", row_int(resource, "cloud_id"));

	wait->reason =
		arena_printf(tx->arena, "%s, but is queued behind other work on cloud \"%s\"",
			     wait->reason, cloud);
}

/* False if the job's cloud has no room. Its reconciler is then run again once there is some. */
static bool take_turn(struct pass *pass, const struct row *user_of_cloud, enum cloud_action action,
		      struct wait *wait)
{
	struct cloud_queues *queues = &pass->cloud->queues;
	struct cloud_queue *queue =
		cloud_queue_for(queues, row_int(user_of_cloud, "cloud_id"), action);

	if (queue->running < queues->at_once)
		return true;
	queue_add(&queue->waiting, pass->key);
	/* What waits for an agent does not wait for the question about it. */
	if (wait->reason && action != CLOUD_INSPECT)
		say_queued(pass->tx, user_of_cloud, wait);
	return false;
}

static void submit(struct pass *pass, struct cloud_job *job)
{
	struct cloud_work *work = pass->cloud;

	if (pass->tx->failure.code) {
		cloud_job_free(job);
		return;
	}
	cloud_queue_for(&work->queues, job->cloud_id, job->action)->running++;
	idmap_put(&work->busy, job->resource_id, job);
	append(&work->requested, job);
}

void cloud_work_request(struct pass *pass, const struct row *resource, enum cloud_action action,
			struct wait *wait)
{
	struct cloud_work *work = pass->cloud;
	struct cloud_job *job = idmap_get(&work->busy, row_id(resource));

	if (job && action == CLOUD_DESTROY && may_be_cancelled(job))
		append(&work->unwanted, job);
	if (job)
		return;
	/* With no job, that call was cancelled, or its controller has stopped since. */
	if (row_int(resource, "create_lifetime"))
		late_create_abandoned(pass->tx, resource);

	if (!take_turn(pass, resource, action, wait))
		return;

	job = new_job(pass, resource, action);
	const struct cloud_kind_ops *ops = cloud_kind_ops_of(job->kind);
	if (ops->describe && action != CLOUD_SWEEP)
		ops->describe(pass, resource, job);
	if (creates_instance(job))
		late_create_begun(pass->tx, resource,
				  cloud_type_get(job->cloud.type)->create_lifetime);
	submit(pass, job);
}

void cloud_work_list_subnets(struct pass *pass, const struct row *model, int64_t serial,
			     struct wait *wait)
{
	int64_t key = -row_id(model); /* which no resource has */

	if (idmap_get(&pass->cloud->busy, key) || !take_turn(pass, model, CLOUD_INSPECT, wait))
		return;

	struct cloud_job *job = xalloc(sizeof *job);
	job->action = CLOUD_INSPECT;
	job->for_subnets = true;
	job->resource_id = key;
	job->owner_id = row_id(model);
	job->cloud_id = row_int(model, "cloud_id");
	job->serial = serial;
	job->cloud = cloud_spec_of(pass->tx, &job->arena, model);
	job->request.model_config =
		json_keep(&job->arena, json_deep_copy(model_config(pass->tx, model)));
	submit(pass, job);
}

static void finish(struct cloud_work *work, struct cloud_job *job)
{
	cloud_queue_for(&work->queues, job->cloud_id, job->action)->running--;
	idmap_take(&work->busy, job->resource_id);
	cloud_job_free(job);
}

void cloud_work_release(struct cloud_work *work, bool committed,
			void (*start)(void *context, struct cloud_job *job), void *context)
{
	for (size_t i = 0; committed && i < work->unwanted.count; i++)
		cancel_request(&work->unwanted.items[i]->cancel);
	for (size_t i = 0; i < work->requested.count; i++) {
		struct cloud_job *job = work->requested.items[i];

		if (committed)
			start(context, job);
		else
			finish(work, job);
	}
	work->requested.count = work->unwanted.count = 0;
}

void cloud_work_ended(struct cloud_work *work, struct cloud_job *job)
{
	append(&work->ended, job);
}

/* Whether the job shows that an abandoned create has made its instance, or never will. */
static bool settles_earlier_create(const struct cloud_job *job, const struct row *resource)
{
	if (creates_instance(job) && cloud_type_get(job->cloud.type)->has_unique_names)
		return true;
	/* Once an instance is recorded, every listing has that one. */
	return job->found_earlier && !(is_wanted(resource) && row_text(resource, "provider_id"));
}

static void record(const struct pass *pass, const struct cloud_job *job)
{
	const struct cloud_kind_ops *ops = cloud_kind_ops_of(job->kind);
	bool is_search = job->action == CLOUD_SWEEP;
	const struct row *resource = ops->get && !is_search
					     ? ops->get(pass->tx, job->owner_id)
					     : cloud_resource_get(pass->tx, job->resource_id);

	if (!resource)
		return;
	if (creates_instance(job) && !job->may_appear)
		late_create_answered(pass->tx, resource);
	if (job->ok && settles_earlier_create(job, resource))
		late_create_settled(pass->tx, resource);
	/* The failure of a cancelled job says nothing about the cloud. */
	if (!job->ok && job->cancel.requested)
		return;
	if (is_search)
		late_create_searched(pass->tx, resource, job->requested, job->ok);
	else
		(ops->record ? ops->record : cloud_record_plain)(pass, resource, job);
}

bool cloud_work_record(struct pass *pass, struct key_queue *keys)
{
	struct job_list *ended = &pass->cloud->ended;
	if (ended->count == 0)
		return false;

	struct cloud_job *job = ended->items[--ended->count];
	struct savepoint savepoint = txn_savepoint(pass->tx);
	const struct reconciler *owner =
		job->for_subnets ? &discovery_reconciler : cloud_kind_ops_of(job->kind)->owner;
	struct err e = { 0 };

	(job->for_subnets ? discovery_job_record : record)(pass, job);
	/* Every job is safe to repeat, so a result that cannot be stored is only lost time. */
	if (!txn_keep(pass->tx, savepoint, &e))
		log_write(LOG_ERROR, MODULE, "cannot record what the cloud answered: %s", e.msg);
	if (owner && job->owner_id)
		reconcilers_queue(keys, owner, job->owner_id);
	if (!job->for_subnets)
		reconcilers_queue(keys, &cloud_resource_reconciler, job->resource_id);
	finish(pass->cloud, job);
	return true;
}

static void free_jobs(struct job_list *list)
{
	for (size_t i = 0; i < list->count; i++)
		cloud_job_free(list->items[i]);
	free(list->items);
}

void cloud_work_free(struct cloud_work *work)
{
	free_jobs(&work->requested);
	free_jobs(&work->ended);
	free(work->unwanted.items);
	idmap_free(&work->busy);
	cloud_queues_free(&work->queues);
}
